/* What a class may inherit from and be decorated with, and how the library's classes are used. */
#include <string.h>

#include "verify/checks/check.h"

static bool is_allowed_base(const Script *script, const Node *base)
{
    const char *library = names_library(script->names, base);
    const Permission *permission = policy_library(library);
    if (!names_is(script->names, base, library))
        return script_is_class(script, base);
    if (!permission || permission->use == USE_REFUSED)
        return true; /* it has a finding already */
    if (!g_str_has_prefix(library, "builtins."))
        return permission->use == USE_BASE;
    const char *name = strchr(library, '.') + 1;
    return words_contain(POLICY_BASES, name) || strstr(name, "Error") || strstr(name, "Exception");
}

static bool is_dataclass_decorator(const Script *script, const Node *decorator)
{
    const Node *function = decorator->first;
    if (function->kind == NODE_CALL)
        function = function->first;
    return decorator->kind == NODE_DECORATOR &&
           names_is(script->names, function, "dataclasses.dataclass");
}

static void check_class(const Script *script, const Node *class, Verdict *verdict)
{
    const Node *bases = node_child(class, FIELD_SUPERCLASSES);
    for (const Node *base = bases ? bases->first : NULL; base; base = base->next)
        if (!is_allowed_base(script, base))
            verdict_add(
                verdict, RULE_REFLECTION, base->start,
                "A class can only inherit from Strategy, Portfolio, an enum, a plain built-in "
                "type, or a class that this script defines once. It cannot have a metaclass.");
    if (class->parent->kind != NODE_DECORATED)
        return;
    for (const Node *above = class->parent->first; above != class; above = above->next)
        if (!is_dataclass_decorator(script, above) &&
            !names_is(script->names, above->first, "enum.unique"))
            verdict_add(verdict, RULE_REFLECTION, above->start,
                        "This decorator could swap the class for another. Only @dataclass and "
                        "@unique can stand above a class.");
}

static bool has_only_keywords(const Node *call)
{
    for (const Node *item = call_arguments(call); item; item = item->next)
        if (item->kind != NODE_KEYWORD_ARGUMENT)
            return false;
    return true;
}

static bool decorates_class(const Script *script G_GNUC_UNUSED, const Restricted *use)
{
    const Node *call = node_call(use->node);
    const Node *decorator = (call ?: use->node)->parent;
    return decorator->kind == NODE_DECORATOR && node_is(decorator->next, NODE_CLASS) &&
           (!call || has_only_keywords(call));
}

/* A script that held the field could rename it, and the name would be run as code. */
static bool defines_field(const Script *script, const Restricted *use)
{
    const Node *call = node_call(use->node);
    const Node *target = call ? call->parent->first : NULL;
    if (!call || binding_value(target) != call || !node_child(call->parent, FIELD_TYPE))
        return false;
    const Symbol *symbol = names_symbol(script->names, target);
    return symbol && symbol->owner->kind == NODE_CLASS && !symbol->reads->len &&
           is_dataclass_decorator(script, symbol->owner->parent->first) &&
           symbol->owner->parent->first->next == symbol->owner;
}

static bool is_called_on_self(const Script *script, const Node *method)
{
    const Node *call = node_call(method);
    return call && script_is_self(script, call_arguments(call));
}

static bool is_type(const Script *script, const Restricted *use)
{
    return script_only_tests_type(script, use->node);
}

static bool is_type_or_base(const Script *script, const Restricted *use)
{
    const Node *node = use->node;
    return is_type(script, use) || node_is_base(node) ||
           (node->field == FIELD_OBJECT && is_called_on_self(script, node->parent)) ||
           (node->field == FIELD_OBJECT && node_is_target(node->parent)); /* found as tampering */
}

static bool is_super_of_self(const Script *script, const Restricted *use)
{
    const Node *call = node_call(use->node);
    if (!call || call->field != FIELD_OBJECT || !use->node->name)
        return false;
    const Node *class = call_arguments(call);
    if (class)
        return script_is_class(script, class) && script_is_self(script, class->next);
    /* Without arguments it takes the first parameter of the function that it stands in. */
    const Node *function = scope_owner(names_occurrence(script->names, use->node)->scope);
    return script_is_self(script, function_first_parameter(function));
}

static bool initializes_base(const Script *script, const Restricted *use)
{
    const Node *receiver = use->receiver;
    if (script_calls(script, receiver, "builtins.super"))
        return node_call(use->node);
    return receiver && is_allowed_base(script, receiver) && is_called_on_self(script, use->node);
}

void check_classes(const Script *script, Verdict *verdict)
{
    for (guint i = 0; i < script->tree->nodes->len; i++)
        if (node_is(script->tree->nodes->pdata[i], NODE_CLASS))
            check_class(script, script->tree->nodes->pdata[i], verdict);
    script_enforce(script, USE_TYPE, is_type, verdict);
    script_enforce(script, USE_BASE, is_type_or_base, verdict);
    script_enforce(script, USE_DATACLASS, decorates_class, verdict);
    script_enforce(script, USE_FIELD, defines_field, verdict);
    script_enforce(script, USE_SUPER, is_super_of_self, verdict);
    script_enforce(script, USE_INIT, initializes_base, verdict);
}
