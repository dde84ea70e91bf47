#include "verify/checks/mistakes.h"

#include "verify/checks/check.h"
#include "verify/syntax/literal.h"

static const struct {
    const char *names;
    const char *advice;
} ADVICE[] = {
    {"broker cash balance starting_cash get_cash getcash get_equity get_value getvalue",
     "Use self.equity for the account's value."},
    {"getposition get_position", "Use self.position."},
    {"entry_price avg_entry_price avg_price entry_bar entry_time",
     "Each trade has its own entry, as in self.trades[-1].entry_price."},
    {"sl tp stop_loss take_profit", "Each trade has its own stops, as in self.trades[-1].sl."},
    {"pnl pnl_pct pl_usd profit profit_pct return_pct",
     "Use `pl` for the profit, or `pl_pct` for its share."},
    {"is_open is_closed is_flat", "`if self.position:` tells whether a position is open."},
    {"status executed executed_price", "An order that is filled becomes one of self.trades."},
    {"bars barlen bars_held", "Count bars as len(self.data) - trade.entry_bar."},
    {"is_buy is_sell direction", "Use `is_long` or `is_short`."},
};

static const char *advice_for(const char *name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(ADVICE); i++)
        if (words_contain(ADVICE[i].names, name))
            return ADVICE[i].advice;
    return NULL;
}

/* Returns the library's members of the receiver, or NULL if its type is not plain to see. */
static const char *members_of(const Script *script, const Node *receiver)
{
    if (script_is_self_or_super(script, receiver))
        return POLICY_STRATEGY_MEMBERS;
    const char *name = attribute_name(receiver);
    if (!name || !script_is_self(script, receiver->first) ||
        g_hash_table_contains(script->fields, name))
        return NULL;
    if (g_str_equal(name, "position"))
        return POLICY_POSITION_MEMBERS;
    return g_str_equal(name, "_broker") ? POLICY_BROKER_MEMBERS : NULL;
}

bool mistake_is_known(const Script *script, const Access *access)
{
    return members_of(script, access->receiver) || advice_for(access->name);
}

static bool is_missing(const Script *script, const Access *access)
{
    const char *members = members_of(script, access->receiver);
    const char *name = access->name;
    if (access->is_store || access->node->kind != NODE_ATTRIBUTE ||
        g_hash_table_contains(script->stored, name))
        return false;
    if (members && members != POLICY_STRATEGY_MEMBERS)
        return !words_contain(members, name) && !g_str_equal(name, "next") &&
               (*name != '_' && !permission_is(policy_attribute(name), USE_REFUSED));
    return !policy_attribute(name) && !g_hash_table_contains(script->fields, name) &&
           (members || (advice_for(name) && g_strcmp0(attribute_name(access->receiver), "data")));
}

static void advise(const Script *script, const Access *access, Verdict *verdict)
{
    Spelling spelling = {.wrong = access->name};
    spelling_consider(&spelling, members_of(script, access->receiver) ?: "");
    g_autofree char *question = spelling_question(&spelling);
    const char *advice = advice_for(access->name);
    verdict_add(verdict, RULE_MISTAKE, access->start,
                "There is no `%.100s` here, so this line fails when it runs.%s%s", access->name,
                advice ? " " : "", advice ?: question);
}

static void note_tested_names(const Script *script, GHashTable *names)
{
    FOR_EACH_POINTER (const Node, node, script->tree->nodes) {
        const Node *object =
            script_calls(script, node, "builtins.hasattr") ? call_arguments(node) : NULL;
        char *name = object ? literal_text(script->tree, object->next) : NULL;
        if (name)
            g_hash_table_add(names, name);
    }
}

/* Advises once for each name, and not at all on one that the script tests with hasattr(). */
void check_mistakes(const Script *script, Verdict *verdict)
{
    g_autoptr(GHashTable) settled = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    note_tested_names(script, settled);
    for (guint i = 0; i < script->accesses->len; i++) {
        const Access *access = &g_array_index(script->accesses, Access, i);
        if (is_missing(script, access) && g_hash_table_add(settled, g_strdup(access->name)))
            advise(script, access, verdict);
    }
}
