#include "verify/checks/walk.h"

#include "verify/common/words.h"

const Node *walk_next(const Node *node, const Node *top)
{
    if (node->first)
        return node->first;
    while (node != top && !node->next)
        node = node->parent;
    return node == top ? NULL : node->next;
}

bool class_may_be_strategy(const Node *node)
{
    const Node *bases = node->kind == NODE_CLASS ? node_child(node, FIELD_SUPERCLASSES) : NULL;
    return bases && bases->first &&
           (bases->first->next || g_strcmp0(bases->first->name, "object") != 0);
}

bool node_is_in_strategy(const Node *node)
{
    while (node && !class_may_be_strategy(node))
        node = node->parent;
    return node != NULL;
}

const Node *statement_function(const Node *node)
{
    bool is_call = node->kind == NODE_EXPRESSION_STATEMENT && node_is(node->first, NODE_CALL);
    return is_call ? node->first->first : NULL;
}

GHashTable *members_of_helpers(const Script *script)
{
    GHashTable *members =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    FOR_EACH_POINTER (const Node, node, script->tree->nodes) {
        const Occurrence *occurrence = names_occurrence(script->names, node);
        bool is_member = node->kind == NODE_ATTRIBUTE
                             ? node_is_target(node) && script_is_self(script, node->first)
                             : occurrence->binds && occurrence->symbol &&
                                   occurrence->symbol->owner->kind == NODE_CLASS;
        if (!is_member || node_is_in_strategy(node))
            continue;
        const char *name = node->name ?: attribute_name(node);
        if (!g_hash_table_contains(members, name))
            g_hash_table_insert(members, (void *)name, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(members, name), (void *)node_statement(node));
    }
    return members;
}

bool node_means(const Names *names, const Node *node, const char *libraries)
{
    const char *library = names_library(names, node);
    return words_contain(libraries, library) && names_is(names, node, library);
}

const Node *call_first_argument(const Node *call, const char *keyword)
{
    const Node *argument = call_arguments(call);
    if (argument && argument->kind != NODE_KEYWORD_ARGUMENT)
        return argument->kind == NODE_DOUBLE_SPLAT ? NULL : argument;
    while (argument && (argument->kind != NODE_KEYWORD_ARGUMENT ||
                        g_strcmp0(argument->first->name, keyword) != 0))
        argument = argument->next;
    return argument;
}

typedef struct {
    const Names *names;
    GPtrArray *origins;
    GHashTable *seen; /* nodes, symbols, and the reads of functions */
} Trace;

static void add_origin(Trace *trace, const Node *node)
{
    if (node && g_hash_table_add(trace->seen, (void *)node))
        g_ptr_array_add(trace->origins, (void *)node);
}

/* A parameter takes its value from the calls of its function. */
static void add_callers(Trace *trace, const Node *function)
{
    const Symbol *symbol = names_symbol(trace->names, node_child(function, FIELD_NAME));
    if (symbol && symbol->owner->kind == NODE_CLASS &&
        g_str_equal(function->first->name, "__init__"))
        symbol = names_symbol(trace->names, symbol->owner->first);
    if (!symbol || !g_hash_table_add(trace->seen, symbol->reads))
        return;
    for (guint i = 0; i < symbol->reads->len; i++)
        add_origin(trace, node_child(node_call(symbol->reads->pdata[i]), FIELD_ARGUMENTS));
}

static void add_bindings(Trace *trace, const Symbol *symbol)
{
    for (guint i = 0; i < symbol->bindings->len; i++) {
        const Node *binding = symbol->bindings->pdata[i], *statement = node_statement(binding);
        bool is_function = statement->kind == NODE_FUNCTION;
        if (is_function && binding->parent != statement)
            add_callers(trace, statement);
        else if (is_function || statement->kind == NODE_EXPRESSION_STATEMENT)
            add_origin(trace, statement);
        else if (statement->kind == NODE_FOR)
            add_origin(trace, node_child(statement, FIELD_RIGHT));
    }
}

GPtrArray *trace_origins(const Names *names, GHashTable *members, const Node *expression)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Trace trace = {names, g_ptr_array_new(), seen};
    add_origin(&trace, expression);
    FOR_EACH_POINTER (const Node, origin, trace.origins) {
        FOR_EACH_NODE (node, origin) {
            const Symbol *symbol =
                names_occurrence(names, node)->reads ? names_symbol(names, node) : NULL;
            if (symbol && g_hash_table_add(seen, (void *)symbol))
                add_bindings(&trace, symbol);
            const char *name = attribute_name(node);
            GPtrArray *definitions = name ? g_hash_table_lookup(members, name) : NULL;
            if (definitions && g_hash_table_add(seen, definitions))
                FOR_EACH_POINTER (const Node, definition, definitions)
                    add_origin(&trace, definition);
        }
    }
    return trace.origins;
}
