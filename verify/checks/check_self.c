/* The other checks trust `self` to be the script's own object. That holds as long as no method is
 * taken off its class, as in Helper.poke(broker), and so called on something else. */
#include "verify/checks/check.h"

static void refuse(const char *method, guint start, Verdict *verdict)
{
    verdict_add(verdict, RULE_REFLECTION, start,
                "The method `%.100s` could be taken from its class here, and called on any object. "
                "Call it on an instance, and do not pass classes on as values.",
                method);
}

static bool is_given_to_backtest(const Script *script, const Node *read)
{
    const Node *call = node_given_to(read);
    return script_calls(script, call, "rbi.backtest") ||
           script_calls(script, call, "rbi.backtest_fractional") ||
           script_calls(script, call, "backtesting.Backtest") ||
           script_calls(script, call, "backtesting.lib.FractionalBacktest");
}

static bool keeps_class_in_sight(const Script *script, const Node *read)
{
    return node_call(read) || read->field == FIELD_OBJECT || node_is_base(read) ||
           read->parent->kind == NODE_CLASS_PATTERN || script_only_tests_type(script, read) ||
           script_calls(script, node_receiving_call(read), "builtins.super") ||
           is_given_to_backtest(script, read);
}

static bool may_be_classmethod(const Script *script, const Node *node)
{
    return g_strcmp0(names_library(script->names, node), "builtins.classmethod") == 0;
}

/* Whether `node` alone decorates a function whose first parameter is a plain name. */
static bool is_sole_decorator(const Node *node)
{
    const Node *decorator = node->parent;
    return decorator->kind == NODE_DECORATOR && decorator == decorator->parent->first &&
           function_first_parameter(decorator->next);
}

/* Whether the binding gives its variable a class: a definition, or the `cls` of a classmethod. */
static bool binds_class(const Script *script, const Node *binding)
{
    if (binding->parent->kind == NODE_CLASS)
        return true;
    const Node *function = names_occurrence(script->names, binding)->symbol->owner;
    return function->kind == NODE_FUNCTION && function->parent->kind == NODE_DECORATED &&
           binding == function_first_parameter(function) &&
           may_be_classmethod(script, function->parent->first->first);
}

/* Fills `classes` with the symbols that hold one. Returns whether a class may be anywhere else. */
static bool find_classes(const Script *script, GHashTable *classes)
{
    bool has_escaped = false;
    FOR_EACH_POINTER (const Node, node, script->tree->nodes) {
        const Occurrence *occurrence = names_occurrence(script->names, node);
        const Symbol *symbol = occurrence->symbol;
        /* Anything but a plain @classmethod hands the class to code that is not followed. */
        has_escaped |= may_be_classmethod(script, node) && !is_sole_decorator(node);
        if (!occurrence->binds || !symbol || !binds_class(script, node) ||
            !g_hash_table_add(classes, (void *)symbol))
            continue;
        has_escaped |= symbol->owner->kind == NODE_CLASS;
        for (guint j = 0; j < symbol->reads->len; j++)
            has_escaped |= !keeps_class_in_sight(script, symbol->reads->pdata[j]);
    }
    return has_escaped;
}

static bool may_be_class(const Script *script, GHashTable *classes, const Node *receiver)
{
    const Occurrence *occurrence = names_occurrence(script->names, receiver);
    return g_hash_table_contains(classes, occurrence->symbol) ||
           g_hash_table_contains(classes, occurrence->fallback);
}

static void check_accesses(const Script *script, Verdict *verdict)
{
    g_autoptr(GHashTable) classes = g_hash_table_new(NULL, NULL);
    bool has_escaped = find_classes(script, classes);
    for (guint i = 0; i < script->accesses->len; i++) {
        const Access *access = &g_array_index(script->accesses, Access, i);
        const Node *call = node_call(access->node);
        const Node *first = call ? call_arguments(call) : NULL;
        if (access->is_store || !g_hash_table_contains(script->methods, access->name) ||
            script_is_self_or_super(script, access->receiver) ||
            (call && (!first || script_is_self(script, first))))
            continue;
        if (has_escaped || (access->receiver && may_be_class(script, classes, access->receiver)))
            refuse(access->name, access->start, verdict);
    }
}

/* Inside the class's own body, a method is still a plain function. */
static void check_class_bodies(const Script *script, Verdict *verdict)
{
    FOR_EACH_POINTER (const Node, node, script->tree->nodes) {
        const Occurrence *occurrence = names_occurrence(script->names, node);
        bool is_setter = g_strcmp0(attribute_name(node->parent), "setter") == 0;
        if (occurrence->reads && occurrence->symbol && !is_setter &&
            occurrence->symbol->owner->kind == NODE_CLASS &&
            g_hash_table_contains(script->methods, node->name))
            refuse(node->name, node->start, verdict);
    }
}

void check_self(const Script *script, Verdict *verdict)
{
    check_accesses(script, verdict);
    check_class_bodies(script, verdict);
}
