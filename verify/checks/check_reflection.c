/* Special names, and the built-ins and methods that can reach an attribute through a string. */
#include <string.h>

#include "verify/checks/check.h"
#include "verify/syntax/literal.h"

static bool has_name_written_out(const Script *script, const Restricted *use)
{
    const Node *call = node_call(use->node);
    const Node *receiver = call ? call_arguments(call) : NULL;
    if (!receiver || receiver->kind == NODE_SPLAT)
        return false;
    g_autofree char *name = literal_text(script->tree, receiver->next);
    return name;
}

static bool is_tested_for_identity(const Script *script, const Node *node)
{
    const Node *left = node->parent->first;
    if (node->parent->kind != NODE_COMPARISON || left->next->next)
        return false;
    /* Any other comparison hands the class to the other side's own method. */
    const Node *other = node == left ? left->next : left;
    return !names_may_be_own(script->names, other) || script_is_class(script, other) ||
           script_calls(script, other, "builtins.type");
}

/* For type(x) and x.__class__. */
static bool only_shows_class(const Script *script, const Restricted *use)
{
    const Node *class = use->node;
    if (g_str_equal(use->name, "builtins.type")) {
        class = node_call(use->node);
        const Node *argument = class ? call_arguments(class) : NULL;
        if (!argument || argument->next || argument->kind == NODE_SPLAT)
            return !class && script_only_tests_type(script, use->node);
    }
    const Node *call = node_receiving_call(class);
    return g_strcmp0(attribute_name(class->parent), "__name__") == 0 ||
           class->parent->kind == NODE_INTERPOLATION || is_tested_for_identity(script, class) ||
           script_calls(script, call, "builtins.print") ||
           script_calls(script, call, "builtins.str");
}

/* Whether a field of the template names more than an argument, as {0.attribute} does. */
static bool has_field_path(const char *template)
{
    for (const char *at = strchr(template, '{'); at; at = strchr(at + 1, '{')) {
        char after_name = at[1 + strcspn(at + 1, ".[:!{}")];
        if (after_name == '.' || after_name == '[')
            return true;
    }
    return false;
}

static bool is_plain_template(const Script *script, const Node *node)
{
    g_autofree char *template = literal_text(script->tree, node);
    return template && !has_field_path(template);
}

static bool formats_plain_template(const Script *script, const Restricted *use)
{
    enum {
        MAX_TEMPLATES = 4,
        MAX_TEMPLATE_BYTES = 1000
    }; /* they are read again at each use */
    const Symbol *symbol = use->receiver ? names_symbol(script->names, use->receiver) : NULL;
    if (!symbol)
        return is_plain_template(script, use->receiver);
    if (symbol->bindings->len > MAX_TEMPLATES || names_library(script->names, use->receiver))
        return false;
    for (guint i = 0; i < symbol->bindings->len; i++) {
        const Node *value = binding_value(symbol->bindings->pdata[i]);
        if (!value || value->end - value->start > MAX_TEMPLATE_BYTES ||
            !is_plain_template(script, value))
            return false;
    }
    return true;
}

/* A class's `__x`, which Python renames `_Class__x`. */
static bool is_private_member(const Script *script, const Node *node)
{
    const Occurrence *occurrence = names_occurrence(script->names, node);
    return occurrence->binds && occurrence->symbol &&
           occurrence->symbol->owner->kind == NODE_CLASS && g_str_has_prefix(node->name, "__") &&
           !g_str_has_suffix(node->name, "__");
}

static void check_second_name(const char *name, guint start, Verdict *verdict)
{
    if (*name == '_' && strstr(name + 1, "__") && !g_str_has_suffix(name, "__"))
        verdict_add(verdict, RULE_REFLECTION, start,
                    "`%.100s` could be Python's other name for a private member of a class. Give "
                    "it a name without two underscores inside.",
                    name);
}

/* The other checks go by name, so a private member must have only one. */
static void check_private_members(const Script *script, Verdict *verdict)
{
    bool has_any = false;
    FOR_EACH_POINTER (const Node, node, script->tree->nodes)
        has_any |= is_private_member(script, node);
    if (!has_any)
        return;
    FOR_EACH_POINTER (const Node, node, script->tree->nodes)
        if (node->name)
            check_second_name(node->name, node->start, verdict);
    for (guint i = 0; i < script->accesses->len; i++) {
        const Access *access = &g_array_index(script->accesses, Access, i);
        if (access->node->kind == NODE_CALL)
            check_second_name(access->name, access->start, verdict);
    }
}

/* Inside a class Python renames `__x`, so only a member is the variable that it seems. */
static void check_special_name(const Script *script, const Node *node, Verdict *verdict)
{
    const Occurrence *occurrence = names_occurrence(script->names, node);
    bool is_keyword = node->parent->kind == NODE_KEYWORD_ARGUMENT && node->field == FIELD_NAME;
    bool is_method = occurrence->symbol && occurrence->symbol->owner->kind == NODE_CLASS &&
                     words_contain(POLICY_SPECIAL_METHODS, node->name) &&
                     (node->parent->kind == NODE_FUNCTION || g_str_equal(node->name, "__slots__"));
    bool is_metadata = occurrence->symbol && occurrence->symbol->owner->kind == NODE_MODULE &&
                       words_contain("__all__ __author__ __version__", node->name);
    if ((occurrence->binds || is_keyword) && !is_method && !is_metadata &&
        !is_private_member(script, node))
        verdict_add(verdict, RULE_REFLECTION, node->start,
                    "`%.100s` starts with two underscores, which Python treats specially. Give it "
                    "another name.",
                    node->name);
}

/* `case Point(x, y)` reads the attributes that the class names in __match_args__. */
static void check_class_pattern(const Script *script, const Node *pattern, Verdict *verdict)
{
    const Node *class = pattern->first;
    const char *library = names_library(script->names, class);
    if (script_is_class(script, class) ||
        (names_is(script->names, class, library) && g_str_has_prefix(library, "builtins.")))
        return;
    verdict_add(verdict, RULE_REFLECTION, pattern->start,
                "A class pattern reads attributes by name, so it can only name a built-in type or "
                "a class of this script. Use isinstance().");
}

void check_reflection(const Script *script, Verdict *verdict)
{
    script_enforce(script, USE_BY_NAME, has_name_written_out, verdict);
    script_enforce(script, USE_TYPE_OF, only_shows_class, verdict);
    script_enforce(script, USE_FORMAT, formats_plain_template, verdict);
    check_private_members(script, verdict);
    FOR_EACH_POINTER (const Node, node, script->tree->nodes)
        if (node->name && g_str_has_prefix(node->name, "__"))
            check_special_name(script, node, verdict);
        else if (node->kind == NODE_CLASS_PATTERN)
            check_class_pattern(script, node, verdict);
}
