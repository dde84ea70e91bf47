/* What the script does, in plain words for the person who approves it. */
#include <string.h>

#include "verify/checks/check.h"

static const struct {
    Kind kind; /* an attribute, or the keyword of an argument */
    const char *names;
    const char *sentence;
} SIGNS[] = {
    {NODE_ATTRIBUTE, "buy", "Places buy orders."},
    {NODE_ATTRIBUTE, "sell", "Places sell orders, which can open short positions."},
    {NODE_ATTRIBUTE, "set_signal", "Places orders from a signal computed in advance."},
    {NODE_KEYWORD_ARGUMENT, "sl", "Sets stop-losses."},
    {NODE_ATTRIBUTE, "set_trailing_sl set_trailing_pct", "Sets stop-losses."},
    {NODE_KEYWORD_ARGUMENT, "tp", "Sets take-profits."},
    {NODE_ATTRIBUTE, "equity", "Reads the account's value."},
    {NODE_ATTRIBUTE, "_broker", "Reads the simulated broker's private state."},
    {NODE_ATTRIBUTE, "resample", "Resamples the bars to another timeframe."},
    {NODE_ATTRIBUTE, "now utcnow today", "Reads the clock."},
};

static const struct {
    const char *library;
    const char *sentence;
} CALLS[] = {
    {"builtins.print", "Prints messages."},
    {"backtesting.lib.resample_apply", "Resamples the bars to another timeframe."},
};

static void add_signs(const Node *node, Verdict *verdict)
{
    const char *name =
        node->kind == NODE_KEYWORD_ARGUMENT ? node->first->name : attribute_name(node);
    for (gsize i = 0; name && i < G_N_ELEMENTS(SIGNS); i++)
        if (SIGNS[i].kind == node->kind && words_contain(SIGNS[i].names, name))
            verdict_add_capability(verdict, SIGNS[i].sentence);
}

static void add_library(const char *library, Verdict *verdict)
{
    for (gsize i = 0; i < G_N_ELEMENTS(CALLS); i++)
        if (g_str_equal(CALLS[i].library, library))
            verdict_add_capability(verdict, CALLS[i].sentence);
    g_autofree char *owner = g_strdup(library);
    *(strrchr(owner, '.') ?: owner) = '\0';
    const Module *module = policy_module(owner);
    if (module && module->capability)
        verdict_add_capability(verdict, module->capability);
}

void check_capabilities(const Script *script, Verdict *verdict)
{
    FOR_EACH_POINTER (const Node, node, script->tree->nodes) {
        const char *library = names_library(script->names, node);
        add_signs(node, verdict);
        if (library && !names_occurrence(script->names, node)->binds)
            add_library(library, verdict);
    }
}
