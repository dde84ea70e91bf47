/* Changes to what the score is computed from: the libraries, the broker, the trades and the bars.
 */
#include "verify/checks/check.h"
#include "verify/syntax/literal.h"

/* Where a value was got from, as far as plain assignments show. The later, the more it matters. */
typedef enum {
    ORIGIN_UNKNOWN,
    ORIGIN_POSITION,
    ORIGIN_TRADE, /* or an order, or a list of either */
    ORIGIN_LIBRARY,
    ORIGIN_BROKER, /* or one of its lists and arrays */
} Origin;

typedef struct {
    const Script *script;
    GHashTable *variables;  /* Symbol → Origin */
    GHashTable *attributes; /* the name of an attribute of `self` → Origin */
    Verdict *verdict;
} Origins;

static Origin origin_of(const Origins *origins, const Node *node);

static Origin attribute_origin(const Origins *origins, const Node *receiver, const char *name)
{
    const Script *script = origins->script;
    if (g_str_equal(name, "_broker"))
        return ORIGIN_BROKER;
    if (script_is_self(script, receiver) && g_hash_table_contains(script->fields, name))
        return GPOINTER_TO_INT(g_hash_table_lookup(origins->attributes, name));
    if (words_contain("_equity trades closed_trades orders flat base T", name) &&
        origin_of(origins, receiver) == ORIGIN_BROKER)
        return ORIGIN_BROKER;
    if (!words_contain("position trades closed_trades orders parent_trade", name) ||
        g_hash_table_contains(script->fields, name))
        return ORIGIN_UNKNOWN;
    return g_str_equal(name, "position") ? ORIGIN_POSITION : ORIGIN_TRADE;
}

static Origin call_origin(const Origins *origins, const Node *call)
{
    const Node *object =
        script_calls(origins->script, call, "builtins.getattr") ? call_arguments(call) : NULL;
    g_autofree char *name = object ? literal_text(origins->script->tree, object->next) : NULL;
    return name ? attribute_origin(origins, object, name) : ORIGIN_UNKNOWN;
}

static Origin item_origin(Origin container)
{
    return container == ORIGIN_BROKER || container == ORIGIN_TRADE ? ORIGIN_TRADE : ORIGIN_UNKNOWN;
}

static Origin origin_of(const Origins *origins, const Node *node)
{
    const Script *script = origins->script;
    if (!names_may_be_own(script->names, node) || policy_module(names_library(script->names, node)))
        return ORIGIN_LIBRARY;
    switch (node->kind) {
    case NODE_IDENTIFIER:
        return GPOINTER_TO_INT(
            g_hash_table_lookup(origins->variables, names_symbol(script->names, node)));
    case NODE_ATTRIBUTE:
        return attribute_origin(origins, node->first, attribute_name(node));
    case NODE_CALL:
        return call_origin(origins, node);
    case NODE_SUBSCRIPT:
        /* A slice of an array is a view of it. */
        return node->first->next->kind == NODE_SLICE && !node->first->next->next
                   ? origin_of(origins, node->first)
                   : item_origin(origin_of(origins, node->first));
    default:
        return ORIGIN_UNKNOWN;
    }
}

static void raise_origin(GHashTable *table, const void *key, Origin origin)
{
    if (key && origin > (Origin)GPOINTER_TO_INT(g_hash_table_lookup(table, key)))
        g_hash_table_insert(table, (void *)key, GINT_TO_POINTER(origin));
}

static void note_alias(Origins *origins, const Node *target)
{
    const Script *script = origins->script;
    const Node *value = binding_value(target);
    bool is_loop_variable = target->field == FIELD_LEFT && target->parent->kind == NODE_FOR;
    if (!value && !is_loop_variable)
        return;
    Origin origin =
        value ? origin_of(origins, value) : item_origin(origin_of(origins, target->next));
    if (target->kind == NODE_ATTRIBUTE && script_is_self(script, target->first))
        raise_origin(origins->attributes, attribute_name(target), origin);
    else
        raise_origin(origins->variables, names_symbol(script->names, target), origin);
}

static bool is_in_strategy(const Script *script, const Node *node)
{
    while (node->kind != NODE_CLASS)
        node = node->parent;
    const Node *bases = node_child(node, FIELD_SUPERCLASSES);
    const char *base = bases ? names_library(script->names, bases->first) : NULL;
    return base && g_str_has_suffix(base, "Strategy");
}

/* Returns whose attribute the store would replace, or NULL if it is the script's to set. */
static const char *owner_of(const Origins *origins, const Access *store)
{
    const Script *script = origins->script;
    const char *name = store->name;
    if (script_is_self(script, store->receiver)) {
        bool is_state = words_contain("_data _indicators _params closed_trades data equity orders "
                                      "position trades",
                                      name);
        return g_str_equal(name, "_broker") || (is_state && is_in_strategy(script, store->node))
                   ? "backtesting.py"
                   : NULL;
    }
    Origin origin = origin_of(origins, store->receiver);
    if (origin == ORIGIN_BROKER)
        return "the broker";
    if (origin == ORIGIN_LIBRARY && names_library(script->names, store->receiver))
        return "a library";
    if ((origin == ORIGIN_POSITION || origin == ORIGIN_TRADE) && *name != '_') {
        bool is_member = words_contain(POLICY_POSITION_MEMBERS, name) ||
                         (origin == ORIGIN_TRADE && words_contain(POLICY_TRADE_MEMBERS, name));
        return is_member ? "backtesting.py" : NULL;
    }
    bool is_own = g_hash_table_contains(script->fields, name) && origin == ORIGIN_UNKNOWN &&
                  *name != '_' && !words_contain("I buy sell init next dtype", name);
    bool is_libraries = permission_is(policy_attribute(name), USE_FREE) && !is_own &&
                        !words_contain(POLICY_SETTABLE, name);
    return is_libraries ? "a library's object" : NULL;
}

static void check_store(const Origins *origins, const Access *store)
{
    const char *owner = owner_of(origins, store);
    if (owner)
        verdict_add(origins->verdict, RULE_TAMPERING, store->start,
                    "`%.100s` belongs to %s, and changing it could falsify the result. Keep your "
                    "value on `self`, under a name of your own.",
                    store->name, owner);
}

static bool is_bars(const Script *script, const Node *node)
{
    while (words_contain("df loc at", attribute_name(node)))
        node = node->first;
    return words_contain("data _data", attribute_name(node)) &&
           script_is_self(script, node->first) &&
           !g_hash_table_contains(script->fields, attribute_name(node));
}

/* self.data.Close, self.data.df["Close"] and their like. */
static bool is_price(const Script *script, const Node *node)
{
    if (node->name || node->kind == NODE_CALL || !is_bars(script, node->first))
        return false;
    const Node *key = node->first->next;
    g_autofree char *column = literal_text(script->tree, key->next ?: key);
    return words_contain("Open High Low Close", attribute_name(node) ?: column);
}

/* Whether the array or list at `node` is changed in place. */
static bool is_changed(const Script *script, const Node *node)
{
    const Node *parent = node->parent;
    if (parent->kind == NODE_KEYWORD_ARGUMENT)
        return g_str_equal(parent->first->name, "out");
    const Node *call = node_receiving_call(node);
    if (call)
        return node == call_arguments(call) && !names_may_be_own(script->names, call->first) &&
               words_contain("at fill_diagonal shuffle", attribute_name(call->first));
    return node == parent->first && (parent->kind == NODE_AUGMENTED_ASSIGNMENT ||
                                     (parent->kind == NODE_SUBSCRIPT && node_is_target(parent)) ||
                                     words_contain(POLICY_MUTATORS, attribute_name(parent)));
}

static bool is_given_away(const Script *script, const Node *node)
{
    const Node *call = node_given_to(node);
    return call && names_may_be_own(script->names, call->first);
}

static void check_value(const Origins *origins, const Node *node)
{
    const Script *script = origins->script;
    const char *library = names_library(script->names, node);
    if (node->kind == NODE_ATTRIBUTE && policy_module(names_library(script->names, node->first))) {
        if (node_is_target(node) && !permission_is(policy_library(library), USE_SETTING))
            verdict_add(origins->verdict, RULE_TAMPERING, node->start,
                        "`%s` belongs to a library, and changing it could falsify the result.",
                        library);
    } else if (origin_of(origins, node) == ORIGIN_BROKER) {
        bool is_stepped = g_strcmp0(attribute_name(node->parent), "next") == 0;
        if (is_stepped || is_changed(script, node) || is_given_away(script, node))
            verdict_add(origins->verdict, RULE_TAMPERING, node->start,
                        "The broker's records can be read, but not changed or handed on. Trade "
                        "with self.buy(), self.sell() and close().");
    } else if (is_price(script, node) && (is_changed(script, node) ||
                                          (node->kind == NODE_SUBSCRIPT && node_is_target(node)))) {
        verdict_add(origins->verdict, RULE_TAMPERING, node->start,
                    "This changes the prices that orders are filled at. Change a copy().");
    }
}

void check_tampering(const Script *script, Verdict *verdict)
{
    g_autoptr(GHashTable) variables = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) attributes = g_hash_table_new(g_str_hash, g_str_equal);
    Origins origins = {script, variables, attributes, verdict};
    const GPtrArray *nodes = script->tree->nodes;
    for (guint i = 0; i < nodes->len; i++)
        note_alias(&origins, nodes->pdata[i]);
    for (guint i = 0; i < script->accesses->len; i++) {
        const Access *access = &g_array_index(script->accesses, Access, i);
        if (access->is_store)
            check_store(&origins, access);
    }
    FOR_EACH_POINTER (const Node, node, nodes)
        if (node->kind == NODE_ATTRIBUTE || node->kind == NODE_SUBSCRIPT ||
            node->kind == NODE_CALL || names_occurrence(script->names, node)->reads)
            check_value(&origins, node);
}
