#include "verify/syntax/tree.h"

Node *node_child(const Node *node, Field field)
{
    for (Node *child = node ? node->first : NULL; child; child = child->next)
        if (child->field == field)
            return child;
    return NULL;
}

const Node *node_call(const Node *node)
{
    return node->field == FIELD_FUNCTION ? node->parent : NULL;
}

const Node *node_receiving_call(const Node *node)
{
    const Node *list = node->parent;
    return node_is(list, NODE_ARGUMENTS) && list->field == FIELD_ARGUMENTS ? list->parent : NULL;
}

const Node *node_given_to(const Node *node)
{
    return node_receiving_call(node->parent->kind == NODE_KEYWORD_ARGUMENT ? node->parent : node);
}

const Node *call_arguments(const Node *call)
{
    const Node *arguments = node_child(call, FIELD_ARGUMENTS);
    return node_is(arguments, NODE_ARGUMENTS) ? arguments->first : arguments;
}

const Node *function_first_parameter(const Node *node)
{
    const Node *first =
        node_is(node, NODE_FUNCTION) ? node_child(node, FIELD_PARAMETERS)->first : NULL;
    if (node_is(first, NODE_TYPED_PARAMETER))
        first = first->first;
    return node_is(first, NODE_IDENTIFIER) ? first : NULL;
}

const char *attribute_name(const Node *node)
{
    return node_is(node, NODE_ATTRIBUTE) ? node->first->next->name : NULL;
}

char *dotted_name_text(const Node *node)
{
    GString *text = g_string_new("");
    for (const Node *part = node->first; part; part = part->next)
        g_string_append_printf(text, "%s%s", part->name, part->next ? "." : "");
    return g_string_free(text, false);
}

bool node_is_comprehension(const Node *node)
{
    return node->kind == NODE_LIST_COMPREHENSION || node->kind == NODE_SET_COMPREHENSION ||
           node->kind == NODE_DICTIONARY_COMPREHENSION || node->kind == NODE_GENERATOR;
}

bool node_is_import(const Node *node)
{
    return node->kind == NODE_IMPORT || node->kind == NODE_IMPORT_FROM ||
           node->kind == NODE_IMPORT_FUTURE;
}

const Node *node_statement(const Node *node)
{
    while (node->parent->kind != NODE_BLOCK && node->parent->kind != NODE_MODULE)
        node = node->parent;
    return node;
}

bool node_is_base(const Node *node)
{
    return node->parent->field == FIELD_SUPERCLASSES;
}

bool node_is_target(const Node *node)
{
    while (node_is(node->parent, NODE_TUPLE) || node_is(node->parent, NODE_LIST) ||
           node_is(node->parent, NODE_SPLAT))
        node = node->parent;
    if (!node->parent)
        return false;
    switch (node->parent->kind) {
    case NODE_ASSIGNMENT:
    case NODE_AUGMENTED_ASSIGNMENT:
    case NODE_FOR:
    case NODE_FOR_CLAUSE:
    case NODE_WALRUS:
    case NODE_DELETE:
        return node == node->parent->first;
    case NODE_AS:
        return node != node->parent->first;
    default:
        return false;
    }
}

const Node *binding_value(const Node *target)
{
    if (target->field != FIELD_LEFT || target->parent->kind != NODE_ASSIGNMENT)
        return NULL;
    const Node *value = target->parent;
    while (node_is(value, NODE_ASSIGNMENT))
        value = node_child(value, FIELD_RIGHT);
    return value;
}

void tree_free(Tree *tree)
{
    if (!tree)
        return;
    g_free(tree->code);
    g_free(tree->masked);
    g_ptr_array_unref(tree->nodes);
    g_ptr_array_unref(tree->blocks);
    g_string_chunk_free(tree->names);
    g_free(tree);
}
