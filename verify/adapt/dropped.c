/* Judges the code that the edits remove. It never runs in rbi, but the user may run the original,
 * so its findings stand unless harmless.c lists what they are about. */
#include <string.h>

#include "verify/adapt/places.h"
#include "verify/adapt/rewrite.h"
#include "verify/adapt/walk.h"

#define IN_THE_ORIGINAL "rbi would remove it, but it runs if you run the script yourself."

static const Node *whole_name(const Node *node)
{
    while (node->field == FIELD_OBJECT)
        node = node->parent;
    return node;
}

/* An option can name a link, a module to load or a program to run, and some are evaluated. */
static bool is_written_out(const Tree *tree, const Node *option)
{
    FOR_EACH_NODE (node, node_statement(option)) {
        bool is_own_name = node->start >= option->start && node->end <= option->end;
        if (node->name && !is_own_name && node->field != FIELD_NAME)
            return false;
        if (node->kind != NODE_STRING && !node->name)
            continue;
        g_autofree char *text = g_strndup(tree->code + node->start, node->end - node->start);
        if (!is_own_name && (strpbrk(text, ":(\\{%") || strstr(text, "usetex") ||
                             strstr(text, "latex") || strstr(text, "pgf")))
            return false;
    }
    return true;
}

static bool only_asks_yahoo(const Rewrite *rewrite, const Node *ticker)
{
    return rewrite->removed[ticker->start] && harmless_of_ticker(attribute_name(ticker->parent));
}

/* A Ticker holds a session that reaches any host, so it may not be passed on. */
static bool keeps_ticker_in_sight(const Rewrite *rewrite, const Node *function)
{
    const Node *call = node_call(function);
    if (!call || call->field == FIELD_OBJECT)
        return call && only_asks_yahoo(rewrite, call);
    const Node *target = call->parent->first;
    const Symbol *symbol = names_symbol(rewrite->names, target);
    if (binding_value(target) != call || !symbol || symbol->owner->kind == NODE_CLASS ||
        call->parent->parent->kind != NODE_EXPRESSION_STATEMENT ||
        symbol->bindings->len > MOST_TRACED)
        return false;
    FOR_EACH_POINTER (const Node, read, symbol->reads)
        if (!only_asks_yahoo(rewrite, read))
            return false;
    return true;
}

bool rewrite_removes_harmlessly(const Rewrite *rewrite, const Node *read)
{
    const Node *node = whole_name(read);
    const char *library = names_library(rewrite->names, node);
    const Harmless *row = harmless_library(library);
    if (!rewrite->removed[node->start] || names_is_ambiguous(rewrite->names, node))
        return false;
    if (g_hash_table_contains(rewrite->replaced, node) || node_means(rewrite->names, read, SAMPLES))
        return true;
    return row && place_is_plain(rewrite->tree, rewrite->names, node, row->place) &&
           (row->effect != EFFECT_SETS || is_written_out(rewrite->tree, node)) &&
           (!g_str_equal(library, "yfinance.Ticker") || keeps_ticker_in_sight(rewrite, node));
}

static void refuse_place(const char *name, guint start, Verdict *verdict)
{
    verdict_add(verdict, RULE_IO, start,
                "`%.100s` could reach the network or replace any file here. " IN_THE_ORIGINAL
                " Give it a plain name such as 'results.csv', or remove it.",
                name);
}

/* To a notebook, a line such as `rm -rf /home` is a command, and not a sum of undefined names. */
static bool is_merely_undefined(const Node *node, const char *library)
{
    return g_str_has_prefix(library, "builtins.") && !g_str_has_prefix(library, "builtins._") &&
           !g_str_has_prefix(library, "builtins.get_ipython") &&
           node->start != node_statement(node)->start;
}

static bool is_from_other_module(const char *library)
{
    g_autofree char *top = g_strndup(library, strcspn(library, "."));
    return !policy_library(top) && harmless_to_import(top);
}

static void judge_library(Rewrite *rewrite, const Node *node, Verdict *verdict)
{
    const char *library = names_library(rewrite->names, node);
    const Harmless *row = harmless_library(library);
    if (rewrite_removes_harmlessly(rewrite, node)) {
        const Rule rules[] = {RULE_IMPORT, RULE_IO, RULE_DRIVER, RULE_UNKNOWN_MEMBER,
                              RULE_UNKNOWN_NAME};
        for (gsize i = 0; i < G_N_ELEMENTS(rules); i++)
            rewrite_excuse(rewrite, rules[i], node->start, node->start + 1);
    } else if (row && row->place != PLACE_NONE) {
        rewrite_excuse(rewrite, RULE_IO, node->start, node->start + 1);
        refuse_place(library, node->start, verdict);
    } else if (is_merely_undefined(node, library)) {
        rewrite_excuse(rewrite, RULE_UNKNOWN_NAME, node->start, node->start + 1);
    } else if (g_str_equal(library, "yfinance.Ticker")) {
        verdict_add(verdict, RULE_IO, node->start,
                    "rbi has one series of this Ticker's prices, and nothing else that it gives. "
                    "Resample those bars, or put other data in the price file as extra columns.");
    } else if (is_from_other_module(library) && !node_means(rewrite->names, node, BACKTEST)) {
        verdict_add(verdict, RULE_IMPORT, node->start,
                    "`%.100s` is not known to be harmless here. " IN_THE_ORIGINAL " Remove it.",
                    library);
    }
}

/* A Path's rename() and replace() take one name, and its open() is the built-in's. */
static bool may_move_file(const Access *access)
{
    const Node *call = node_call(access->node), *given = call ? call_arguments(call) : NULL;
    if (!words_contain("rename replace", access->name))
        return call && g_str_equal(access->name, "open");
    for (const Node *other = given; other; other = other->next)
        if (other->kind == NODE_SPLAT || other->kind == NODE_DOUBLE_SPLAT)
            return true;
    if (!given || given->next)
        return !call;
    return given->kind == NODE_KEYWORD_ARGUMENT ? g_str_equal(given->first->name, "target")
                                                : given->kind != NODE_DICTIONARY;
}

/* Charts and paths can be handed to code that stays, so its attributes are looked at too. */
static void judge_access(Rewrite *rewrite, const Access *access, bool has_paths, Verdict *verdict)
{
    const Harmless *row = harmless_method(access->name);
    const guint at = access->start;
    if (script_owns(rewrite->script, access))
        return;
    if (leads_to_harm(access->name) || (has_paths && may_move_file(access))) {
        rewrite_excuse(rewrite, RULE_UNKNOWN_MEMBER, at, at + 1);
        verdict_add(verdict, RULE_IO, at,
                    "`%.100s` could delete a file or start a program if you run the script "
                    "yourself. Remove it; if it is your own attribute, give it another name.",
                    access->name);
    } else if (row && row->place != PLACE_NONE &&
               (rewrite->removed[at] || !policy_attribute(access->name))) {
        rewrite_excuse(rewrite, RULE_IO, at, at + 1);
        rewrite_excuse(rewrite, RULE_UNKNOWN_MEMBER, at, at + 1);
        if (access->node->kind != NODE_ATTRIBUTE ||
            !place_is_plain(rewrite->tree, rewrite->names, access->node, row->place))
            refuse_place(access->name, at, verdict);
    } else if (rewrite->removed[at] &&
               (row || !node_call(access->node) || harmless_to_call(access->name) ||
                harmless_of_ticker(access->name))) {
        rewrite_excuse(rewrite, RULE_UNKNOWN_MEMBER, at, at + 1);
    }
}

void rewrite_judge(Rewrite *rewrite, Verdict *verdict)
{
    bool has_paths = false;
    FOR_EACH_POINTER (const Node, node, rewrite->tree->nodes) {
        const char *library = names_library(rewrite->names, node);
        if (!library || node->field == FIELD_OBJECT || !rewrite->removed[node->start] ||
            (node->name && !names_occurrence(rewrite->names, node)->reads))
            continue;
        has_paths |= g_str_has_prefix(library, "pathlib.");
        judge_library(rewrite, node, verdict);
    }
    const GArray *accesses = rewrite->script->accesses;
    for (guint i = 0; i < accesses->len; i++)
        judge_access(rewrite, &g_array_index(accesses, Access, i), has_paths, verdict);
}
