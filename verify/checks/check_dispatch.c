/* pandas calls the method that a string names: df.agg("to_csv", path) writes a file. So whatever
 * stands where a function goes must be shown to be a function, or a harmless name. */
#include "verify/checks/check.h"
#include "verify/syntax/literal.h"

enum {
    MAX_CHAIN = 8,   /* of variables that hold each other */
    MAX_STEPS = 200, /* of looking for text in one argument */
};

/* A dict in a variable, or an attribute, can be changed in ways that the text does not show. It
 * passes only where no argument, such as a path, is handed on to the method that it names. */
typedef enum {
    UNPROVEN,
    CHANGEABLE,
    FIXED,
} Standing;

typedef struct {
    const Script *script;
    GHashTable *proven;   /* Symbol → Standing; UNPROVEN while that is being decided */
    GHashTable *replaced; /* the attribute names that the script gives anything but a `def` */
    int chain;
    bool is_changeable; /* whether the proof so far rests on anything that is */
} Proof;

static bool is_harmless(Proof *proof, const Node *node);

static const Permission *permission_of(const Script *script, const Node *node)
{
    const Permission *permission = policy_library(names_library(script->names, node));
    return permission || !attribute_name(node) ? permission
                                               : script_attribute(script, attribute_name(node));
}

/* Whether `node` goes to the library's dispatcher, which neither keeps nor changes it. */
static bool is_dispatched(const Script *script, const Node *node)
{
    const Node *call = node_given_to(node);
    if (!call || !permission_is(permission_of(script, call->first), USE_DISPATCH))
        return false;
    const char *method = attribute_name(call->first);
    return !names_may_be_own(script->names, call->first) ||
           (method && !g_hash_table_contains(script->fields, method) &&
            !g_hash_table_contains(script->stored, method));
}

/* Whether this read of a dict or a list leaves it as harmless as it was. */
static bool keeps_harmless(Proof *proof, const Node *read)
{
    const Node *parent = read->parent;
    if (parent->kind == NODE_SUBSCRIPT && read == parent->first)
        return binding_value(parent) && !node_is(node_child(parent, FIELD_SUBSCRIPT), NODE_SLICE) &&
               parent->parent->parent->kind == NODE_EXPRESSION_STATEMENT &&
               is_harmless(proof, node_child(parent->parent, FIELD_RIGHT));
    return is_dispatched(proof->script, read) || parent->kind == NODE_INTERPOLATION;
}

static bool is_undecorated_function(const Node *binding)
{
    return binding->parent->kind == NODE_FUNCTION &&
           binding->parent->parent->kind != NODE_DECORATED;
}

static bool is_immutable(const Script *script, const Node *value)
{
    return value->kind == NODE_STRING || value->kind == NODE_LAMBDA ||
           !names_may_be_own(script->names, value);
}

static bool prove_symbol(Proof *proof, const Symbol *symbol)
{
    bool is_mutable = false;
    FOR_EACH_POINTER (const Node, binding, symbol->bindings) {
        const Node *value = binding_value(binding);
        if (is_undecorated_function(binding) || names_library(proof->script->names, binding))
            continue;
        if (!value || !is_harmless(proof, value))
            return false;
        /* `a = b = {}` would leave a second way to the same dict. */
        if (value->parent != binding->parent || binding->parent->parent->kind == NODE_ASSIGNMENT)
            return false;
        is_mutable |= !is_immutable(proof->script, value);
    }
    for (guint i = 0; is_mutable && i < symbol->reads->len; i++)
        if (!keeps_harmless(proof, symbol->reads->pdata[i]))
            return false;
    proof->is_changeable |= is_mutable;
    return !is_mutable || symbol->owner->kind != NODE_CLASS;
}

static bool is_harmless_variable(Proof *proof, const Node *identifier)
{
    const Symbol *symbol = names_symbol(proof->script->names, identifier);
    if (!symbol || proof->chain == MAX_CHAIN)
        return false;
    if (!g_hash_table_contains(proof->proven, symbol)) {
        g_hash_table_insert(proof->proven, (void *)symbol, NULL);
        Proof inner = {proof->script, proof->proven, proof->replaced, proof->chain + 1, false};
        Standing standing = !prove_symbol(&inner, symbol) ? UNPROVEN
                            : inner.is_changeable         ? CHANGEABLE
                                                          : FIXED;
        g_hash_table_insert(proof->proven, (void *)symbol, GINT_TO_POINTER(standing));
    }
    Standing known = GPOINTER_TO_INT(g_hash_table_lookup(proof->proven, symbol));
    proof->is_changeable |= known == CHANGEABLE;
    return known != UNPROVEN;
}

/* A module's own member, or a known method of one. Other attributes can be strings. */
static bool is_library_function(const Script *script, const Node *node)
{
    const char *library = names_library(script->names, node);
    if (!library || g_str_has_suffix(library, "__"))
        return false;
    if (node->name || policy_library(library))
        return !permission_is(policy_library(library), USE_SETTING);
    return words_contain("pandas.Series pandas.DataFrame builtins.str",
                         names_library(script->names, node->first)) &&
           (words_contain(POLICY_REDUCERS, attribute_name(node)) ||
            words_contain("lower upper strip", attribute_name(node)));
}

static bool is_own_method(const Proof *proof, const Node *node)
{
    return script_is_self(proof->script, node->first) &&
           g_hash_table_contains(proof->script->fields, attribute_name(node)) &&
           !g_hash_table_contains(proof->replaced, attribute_name(node));
}

static bool are_harmless(Proof *proof, const Node *first)
{
    for (const Node *item = first; item; item = item->next)
        if (!is_harmless(proof, item))
            return false;
    return true;
}

static bool is_harmless_call(Proof *proof, const Node *call)
{
    if (!script_calls(proof->script, call, "builtins.dict"))
        return script_calls(proof->script, call, "functools.partial");
    return are_harmless(proof, call_arguments(call));
}

static bool is_harmless(Proof *proof, const Node *node)
{
    const Script *script = proof->script;
    if (names_library(script->names, node) && !is_library_function(script, node))
        return false;
    proof->is_changeable |=
        permission_is(policy_library(names_library(script->names, node)), USE_AGG_TABLE);
    if (!names_may_be_own(script->names, node))
        return true;
    g_autofree char *text = literal_text(script->tree, node);
    switch (node->kind) {
    case NODE_LAMBDA:
        return true;
    case NODE_IDENTIFIER:
        return is_harmless_variable(proof, node);
    case NODE_ATTRIBUTE:
        proof->is_changeable = true;
        return is_own_method(proof, node);
    case NODE_CALL:
        return is_harmless_call(proof, node);
    case NODE_LIST:
    case NODE_TUPLE:
    case NODE_SET:
    case NODE_DICTIONARY:
    case NODE_DOUBLE_SPLAT:
        return are_harmless(proof, node->first);
    case NODE_PAIR:
    case NODE_KEYWORD_ARGUMENT:
        return is_harmless(proof, node->first->next);
    case NODE_DICTIONARY_COMPREHENSION:
        return is_harmless(proof, node->first);
    case NODE_CONDITIONAL:
        return is_harmless(proof, node->first) && is_harmless(proof, node->first->next->next);
    default:
        return words_contain(POLICY_REDUCERS, text);
    }
}

/* agg(high=("High", "max")) names a column first. */
static bool is_harmless_aggregation(Proof *proof, const Node *value)
{
    bool has_column = value->kind == NODE_TUPLE && value->first && value->first->next &&
                      value->first->kind != NODE_SPLAT;
    if (script_calls(proof->script, value, "pandas.NamedAgg"))
        return true; /* a dispatcher itself, and checked as one */
    return has_column ? are_harmless(proof, value->first->next) : is_harmless(proof, value);
}

static bool has_harmless_function(Proof *proof, const Node *call, const Dispatcher *dispatcher)
{
    bool takes_aggregations = g_str_has_prefix(dispatcher->name, "agg");
    int position = 0;
    for (const Node *item = call_arguments(call); item; item = item->next) {
        if (item->kind == NODE_DOUBLE_SPLAT ||
            (item->kind == NODE_SPLAT && dispatcher->position >= 0))
            return false;
        if (item->kind != NODE_KEYWORD_ARGUMENT) {
            /* DataFrame.filter() takes a list of columns in the same place. */
            if (position++ == dispatcher->position)
                return is_harmless(proof, item) ||
                       (item->kind == NODE_LIST && g_str_equal(dispatcher->name, "filter"));
        } else if (g_str_equal(item->first->name, dispatcher->keyword)) {
            return is_harmless(proof, item);
        } else if (takes_aggregations && !g_str_equal(item->first->name, "axis") &&
                   !is_harmless_aggregation(proof, item->first->next)) {
            return false;
        }
    }
    return true;
}

static bool hands_on_arguments(const Node *call, const Dispatcher *dispatcher)
{
    const Node *first = call_arguments(call);
    for (const Node *item = first ? first->next : NULL; item && dispatcher->position == 0;
         item = item->next)
        if (item->kind != NODE_KEYWORD_ARGUMENT ||
            !words_contain("axis raw result_type", item->first->name))
            return true;
    return dispatcher->position == 0 && node_is(first, NODE_KEYWORD_ARGUMENT) && first->next;
}

/* Whether `node` is seen to be text, or to hold it where pandas looks for the names of methods. */
static bool may_be_text(const Script *script, const Node *node, int *steps)
{
    const Symbol *symbol = names_symbol(script->names, node);
    if (++*steps > MAX_STEPS)
        return false;
    if (symbol) {
        FOR_EACH_POINTER (const Node, binding, symbol->bindings) {
            const Node *value =
                binding->parent->kind == NODE_FOR ? binding->next : binding_value(binding);
            if (value ? may_be_text(script, value, steps) : ++*steps > MAX_STEPS)
                return value != NULL;
        }
        return false;
    }
    switch (node->kind) {
    case NODE_STRING:
    case NODE_CONCATENATED_STRING:
        return true;
    case NODE_CALL:
        return script_calls(script, node, "builtins.str") ||
               may_be_text(script, node->first, steps);
    case NODE_ATTRIBUTE:
    case NODE_SUBSCRIPT:
        return may_be_text(script, node->first, steps);
    case NODE_PAIR:
    case NODE_KEYWORD_ARGUMENT:
        return may_be_text(script, node->first->next, steps);
    case NODE_BINARY:
    case NODE_BOOLEAN:
    case NODE_CONDITIONAL:
    case NODE_DICTIONARY:
    case NODE_LIST:
    case NODE_SET:
    case NODE_TUPLE:
        for (const Node *part = node->first; part && *steps <= MAX_STEPS; part = part->next)
            if (may_be_text(script, part, steps))
                return true;
        return false;
    default:
        return false;
    }
}

/* A scaler's transform(x) cannot be told from a frame's. With no other argument a named method
 * gets no path, and execute/runtime/amendments.py keeps it to arithmetic. */
static bool may_be_scaling(const Script *script, const Restricted *use, const Node *call)
{
    const Node *data = call_arguments(call);
    int steps = 0;
    return g_str_equal(use->name, "transform") &&
           g_hash_table_contains(script->packages, "sklearn") && data && !data->next &&
           data->kind != NODE_SPLAT && data->kind != NODE_DOUBLE_SPLAT &&
           (data->kind != NODE_KEYWORD_ARGUMENT || g_str_equal(data->first->name, "X")) &&
           !may_be_text(script, data, &steps);
}

static bool is_safe_dispatch(Proof *proof, const Restricted *use)
{
    const Dispatcher *dispatcher = policy_dispatcher(use->name);
    const Node *call = node_call(use->node);
    /* On the class itself, as in DataFrame.agg(df, …), every argument moves up by one. */
    bool is_unbound = use->receiver && !names_may_be_own(proof->script->names, use->receiver);
    proof->is_changeable = false;
    if (!call || is_unbound)
        return false;
    return may_be_scaling(proof->script, use, call) ||
           (has_harmless_function(proof, call, dispatcher) &&
            !(proof->is_changeable && hands_on_arguments(call, dispatcher)));
}

static void note_replaced(Proof *proof)
{
    const Script *script = proof->script;
    for (guint i = 0; i < script->accesses->len; i++) {
        const Access *access = &g_array_index(script->accesses, Access, i);
        if (access->is_store)
            g_hash_table_add(proof->replaced, (void *)access->name);
    }
    FOR_EACH_POINTER (const Node, node, script->tree->nodes) {
        const Occurrence *occurrence = names_occurrence(script->names, node);
        if (!occurrence->binds || !occurrence->symbol ||
            occurrence->symbol->owner->kind != NODE_CLASS || is_undecorated_function(node))
            continue;
        const Node *decorator = node->parent->parent->first;
        if (node->parent->kind != NODE_FUNCTION ||
            !names_is(script->names, decorator->first, "builtins.staticmethod"))
            g_hash_table_add(proof->replaced, (void *)node->name);
    }
}

static bool is_only_read(const Script *script, const Restricted *use)
{
    return is_dispatched(script, use->node) || use->node->parent->kind == NODE_DOUBLE_SPLAT;
}

void check_dispatch(const Script *script, Verdict *verdict)
{
    g_autoptr(GHashTable) proven = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) replaced = g_hash_table_new(g_str_hash, g_str_equal);
    Proof proof = {.script = script, .proven = proven, .replaced = replaced};
    note_replaced(&proof);
    for (guint i = 0; i < script->restricted->len; i++) {
        const Restricted *use = &g_array_index(script->restricted, Restricted, i);
        if (use->permission->use == USE_DISPATCH && !is_safe_dispatch(&proof, use))
            refuse_use(verdict, use->permission, use->name, use->start);
    }
    script_enforce(script, USE_AGG_TABLE, is_only_read, verdict);
}
