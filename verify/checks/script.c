#include "verify/checks/script.h"

#include <string.h>

#include "verify/syntax/literal.h"

/* Decorators that give a method nothing but an instance, and keep it to themselves. */
static const char METHOD_DECORATORS[] = "builtins.property abc.abstractmethod functools.cache "
                                        "functools.cached_property functools.lru_cache";

static bool is_property(const Script *script, const Node *name)
{
    const Node *decorator = name->parent->parent->first;
    return name->parent->kind == NODE_FUNCTION && decorator->kind == NODE_DECORATOR &&
           decorator->next == name->parent &&
           names_is(script->names, decorator->first, "builtins.property");
}

static bool keeps_method(const Script *script, const Node *decorator, const Symbol *method)
{
    const Node *function = decorator->kind == NODE_CALL ? decorator->first : decorator;
    const char *library = names_library(script->names, function);
    if (words_contain(METHOD_DECORATORS, library))
        return names_is(script->names, function, library) &&
               (function == decorator || g_str_equal(library, "functools.lru_cache")) &&
               (function == decorator || !call_arguments(decorator) ||
                call_arguments(decorator)->kind == NODE_KEYWORD_ARGUMENT);
    return g_strcmp0(attribute_name(decorator), "setter") == 0 &&
           names_symbol(script->names, decorator->first) == method && method->bindings->len == 2 &&
           is_property(script, method->bindings->pdata[0]);
}

static void note_method(Script *script, const Node *function, const Symbol *method)
{
    if (function->parent->kind == NODE_DECORATED)
        for (const Node *above = function->parent->first; above != function; above = above->next)
            if (!keeps_method(script, above->first, method))
                return;
    const Node *parameter = function_first_parameter(function);
    const Symbol *self = parameter ? names_symbol(script->names, parameter) : NULL;
    if (self && self->bindings->len == 1) {
        g_hash_table_add(script->selves, (void *)self);
        g_hash_table_add(script->methods, (void *)function->first->name);
    }
}

static void note_class_member(Script *script, const Node *node)
{
    const Occurrence *occurrence = names_occurrence(script->names, node);
    if (!occurrence->binds || !occurrence->symbol || occurrence->symbol->owner->kind != NODE_CLASS)
        return;
    g_hash_table_add(script->fields, (void *)node->name);
    if (node->parent->kind == NODE_FUNCTION)
        note_method(script, node->parent, occurrence->symbol);
}

static const char OPERATORS[] = "__add__ __sub__ __mul__ __truediv__ __radd__ __rsub__ __rmul__ "
                                "__eq__ __ne__ __lt__ __le__ __gt__ __ge__ __contains__";

static void note_package(Script *script, const Node *node)
{
    const char *library = names_library(script->names, node);
    if (!library || !names_occurrence(script->names, node)->binds)
        return;
    g_autofree char *top = g_strndup(library, strcspn(library, "."));
    const Module *package = policy_module(top);
    if (package && g_hash_table_add(script->packages, (void *)package->name))
        policy_add_attributes(script->attributes, package->name);
}

static void add_access(Script *script, Access access)
{
    g_array_append_val(script->accesses, access);
    if (access.is_store)
        g_hash_table_add(script_is_self(script, access.receiver) ? script->fields : script->stored,
                         (void *)access.name);
}

static void note_attribute(Script *script, const Node *node)
{
    const Node *receiver = node->first;
    const char *library = names_library(script->names, receiver);
    const Permission *permission = policy_library(library);
    bool is_value = permission && permission->use != USE_MODULE && permission->use != USE_REFUSED;
    if (library && !names_may_be_own(script->names, receiver) && !is_value) {
        /* Past a member that is allowed, the rest of a dotted name is attributes of a value. */
        const Node *known = receiver;
        while (known->kind == NODE_ATTRIBUTE &&
               !policy_library(names_library(script->names, known)))
            known = known->first;
        permission = policy_library(names_library(script->names, known));
        if (!permission || permission->use == USE_MODULE || permission->use == USE_REFUSED)
            return;
    }
    add_access(script, (Access){node, receiver, attribute_name(node), receiver->next->start,
                                node_is_target(node)});
}

static void note_call_by_name(Script *script, const Node *call)
{
    const char *library = names_library(script->names, call->first);
    const Node *receiver = call_arguments(call);
    if (!permission_is(policy_library(library), USE_BY_NAME) || !receiver)
        return;
    g_autofree char *name = literal_text(script->tree, receiver->next);
    if (name)
        add_access(script, (Access){call, receiver, g_string_chunk_insert(script->texts, name),
                                    receiver->next->start, !g_str_has_suffix(library, "getattr")});
}

static void note_accesses(Script *script, const Node *node)
{
    if (node->kind == NODE_ATTRIBUTE)
        note_attribute(script, node);
    else if (node->kind == NODE_CALL)
        note_call_by_name(script, node);
    else if (node->kind == NODE_KEYWORD_PATTERN)
        add_access(script, (Access){node, NULL, node->first->name, node->start, false});
}

static void add_restricted(Script *script, Restricted use)
{
    if (use.permission && use.permission->use != USE_FREE && use.permission->use != USE_REFUSED)
        g_array_append_val(script->restricted, use);
}

static void note_restricted(Script *script)
{
    FOR_EACH_POINTER (const Node, node, script->tree->nodes) {
        const char *library = names_library(script->names, node);
        if (library && (!node->name || names_occurrence(script->names, node)->reads))
            add_restricted(script,
                           (Restricted){node, NULL, library, node->start, policy_library(library)});
    }
    for (guint i = 0; i < script->accesses->len; i++) {
        const Access *access = &g_array_index(script->accesses, Access, i);
        const Permission *permission = script_attribute(script, access->name);
        /* `self` may be a str, and a special name may be inherited whatever the script defines. */
        bool applies = !script_owns(script, access) || permission_is(permission, USE_FORMAT) ||
                       g_str_has_prefix(access->name, "__");
        if (applies)
            add_restricted(script, (Restricted){access->node, access->receiver, access->name,
                                                access->start, permission});
    }
}

Script *script_new(const Tree *tree)
{
    Script *script = g_new0(Script, 1);
    *script = (Script){
        .tree = tree,
        .names = names_resolve(tree),
        .accesses = g_array_new(false, false, sizeof(Access)),
        .restricted = g_array_new(false, false, sizeof(Restricted)),
        .selves = g_hash_table_new(NULL, NULL),
        .methods = g_hash_table_new(g_str_hash, g_str_equal),
        .fields = g_hash_table_new(g_str_hash, g_str_equal),
        .stored = g_hash_table_new(g_str_hash, g_str_equal),
        .packages = g_hash_table_new(g_str_hash, g_str_equal),
        .attributes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .texts = g_string_chunk_new(KIB),
    };
    FOR_EACH_POINTER (const Node, node, tree->nodes) {
        note_class_member(script, node);
        note_package(script, node);
        script->has_operators |= node->name && words_contain(OPERATORS, node->name);
    }
    for (guint i = 0; i < tree->nodes->len; i++)
        note_accesses(script, tree->nodes->pdata[i]);
    note_restricted(script);
    return script;
}

void script_free(Script *script)
{
    names_free(script->names);
    g_array_unref(script->accesses);
    g_array_unref(script->restricted);
    g_hash_table_unref(script->selves);
    g_hash_table_unref(script->methods);
    g_hash_table_unref(script->fields);
    g_hash_table_unref(script->stored);
    g_hash_table_unref(script->packages);
    g_hash_table_unref(script->attributes);
    g_string_chunk_free(script->texts);
    g_free(script);
}

const Permission *script_attribute(const Script *script, const char *name)
{
    const Permission *general = policy_attribute(name);
    if (general && general->use != USE_FREE)
        return general;
    return g_hash_table_lookup(script->attributes, name) ?: general;
}

bool script_is_self(const Script *script, const Node *node)
{
    return node && g_hash_table_contains(script->selves, names_symbol(script->names, node));
}

bool script_is_self_or_super(const Script *script, const Node *node)
{
    return script_is_self(script, node) || script_calls(script, node, "builtins.super");
}

bool script_is_class(const Script *script, const Node *node)
{
    const Symbol *symbol = node ? names_symbol(script->names, node) : NULL;
    if (!symbol || symbol->bindings->len != 1 || names_library(script->names, node))
        return false;
    const Node *definition = ((const Node *)symbol->bindings->pdata[0])->parent;
    return definition->kind == NODE_CLASS;
}

bool script_owns(const Script *script, const Access *access)
{
    return script_is_self(script, access->receiver) &&
           g_hash_table_contains(script->fields, access->name);
}

bool script_calls(const Script *script, const Node *node, const char *library)
{
    return node_is(node, NODE_CALL) && names_is(script->names, node->first, library);
}

/* Whether `node` is a part of a larger type, such as Optional[node] or node | None. */
static bool is_inside_type(const Script *script, const Node *node)
{
    const Node *parent = node->parent;
    if (parent->kind == NODE_SUBSCRIPT)
        return node == parent->first || !names_may_be_own(script->names, parent->first);
    if (parent->kind == NODE_BINARY)
        return memchr(script->tree->masked + parent->first->end, '|',
                      parent->first->next->start - parent->first->end);
    return parent->kind == NODE_TUPLE || parent->kind == NODE_LIST;
}

bool script_only_tests_type(const Script *script, const Node *node)
{
    while (is_inside_type(script, node))
        node = node->parent;
    const Node *call = node_receiving_call(node);
    const Node *clause = node->parent->kind == NODE_AS ? node->parent->parent : node->parent;
    return node->field == FIELD_TYPE || node->field == FIELD_RETURN_TYPE ||
           clause->kind == NODE_EXCEPT || script_calls(script, call, "builtins.isinstance") ||
           script_calls(script, call, "builtins.issubclass");
}

void refuse_use(Verdict *verdict, const Permission *permission, const char *name, guint start)
{
    const char *shown = g_str_has_prefix(name, "builtins.") ? strchr(name, '.') + 1 : name;
    verdict_add(verdict, permission->rule, start, "`%s` %s.", shown, permission->reason);
}

void script_enforce(const Script *script, Use use,
                    bool (*is_allowed)(const Script *, const Restricted *), Verdict *verdict)
{
    for (guint i = 0; i < script->restricted->len; i++) {
        const Restricted *found = &g_array_index(script->restricted, Restricted, i);
        if (found->permission->use == use && !is_allowed(script, found))
            refuse_use(verdict, found->permission, found->name, found->start);
    }
}
