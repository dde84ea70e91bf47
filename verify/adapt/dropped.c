/* Judges the code that the edits remove. It never runs in rbi, but the user may run the original,
 * so its findings stand unless harmless.c lists what they are about. */
#include <string.h>

#include "verify/adapt/harmless.h"
#include "verify/adapt/keywords.h"
#include "verify/adapt/rewrite.h"
#include "verify/checks/places.h"
#include "verify/checks/walk.h"
#include "verify/syntax/literal.h"

#define IN_THE_ORIGINAL "rbi would remove it, but it runs if you run the script yourself."

static const Node *whole_name(const Node *node)
{
    while (node->field == FIELD_OBJECT)
        node = node->parent;
    return node;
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
    if (row && row->effect == EFFECT_READS && node_is_target(node))
        return false; /* a file's name may rest on it */
    return row && place_is_plain(rewrite->script, node, row->place) &&
           (row->effect != EFFECT_SETS || option_is_written_out(rewrite, node)) &&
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
    } else if (row && row->place != PLACE_NONE && row->place != PLACE_FOLDER) {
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

/* As a column is, and a method is not. */
static bool is_computed_with(const Script *script, const Node *node)
{
    const Node *parent = node->parent;
    if (parent->kind == NODE_BINARY || parent->kind == NODE_COMPARISON)
        return !script->has_operators;
    return node->field == FIELD_OBJECT || node_is_target(node) ||
           (parent->kind == NODE_SUBSCRIPT && node == parent->first);
}

/* A Path's copy(), rename() and replace() take a name, and its open() is the built-in's. */
static bool may_move_file(const Script *script, const Access *access)
{
    const Node *call = node_call(access->node), *given = call ? call_arguments(call) : NULL;
    if (g_str_equal(access->name, "copy"))
        return !call || (given && (given->next || given->kind != NODE_KEYWORD_ARGUMENT ||
                                   !g_str_equal(given->first->name, "deep")));
    if (!words_contain("rename replace", access->name))
        return g_str_equal(access->name, "open") && !is_computed_with(script, access->node);
    for (const Node *other = given; other; other = other->next)
        if (other->kind == NODE_SPLAT || other->kind == NODE_DOUBLE_SPLAT)
            return true;
    if (!given || given->next)
        return !call;
    return given->kind == NODE_KEYWORD_ARGUMENT ? g_str_equal(given->first->name, "target")
                                                : given->kind != NODE_DICTIONARY;
}

/* A workbook's save() takes any name, and close() uses its `filename`. */
static bool may_redirect_workbook(const Script *script, const Access *access)
{
    return g_str_equal(access->name, "save")
               ? access->node->kind != NODE_ATTRIBUTE ||
                     !place_is_plain(script, access->node, PLACE_FILE)
               : access->is_store && g_str_equal(access->name, "filename");
}

/* A canvas leads to the window system, unless it is only redrawn or given a title on the spot. */
static bool only_redraws(const Rewrite *rewrite, const Access *access)
{
    const Node *whole = whole_name(access->node);
    const char *code = rewrite->tree->masked;
    const char *canvas = g_strrstr_len(code + whole->start, whole->end - whole->start, ".canvas.");
    g_autofree char *use = canvas ? g_strndup(canvas, code + whole->end - canvas) : NULL;
    return canvas && canvas < code + access->start && rewrite->removed[access->start] &&
           node_call(whole) &&
           words_contain(".canvas.draw .canvas.draw_idle .canvas.manager.set_window_title", use);
}

/* What the removed code has got hold of. */
typedef struct {
    bool paths, workbooks;
    int files; /* that it reads */
} Held;

/* Charts and paths can be handed to code that stays, so its attributes are looked at too. */
static void judge_access(Rewrite *rewrite, const Access *access, Held held, Verdict *verdict)
{
    const Harmless *row = harmless_method(access->name);
    const guint at = access->start;
    if (script_owns(rewrite->script, access))
        return;
    if (only_redraws(rewrite, access)) {
        rewrite_excuse(rewrite, RULE_UNKNOWN_MEMBER, at, at + 1);
        return;
    }
    if (held.workbooks && may_redirect_workbook(rewrite->script, access)) {
        refuse_place(access->name, at, verdict);
    } else if (leads_to_harm(access->name) ||
               (held.paths && may_move_file(rewrite->script, access))) {
        rewrite_excuse(rewrite, RULE_UNKNOWN_MEMBER, at, at + 1);
        verdict_add(verdict, RULE_IO, at,
                    "`%.100s` could delete a file or start a program if you run the script "
                    "yourself. Remove it; if it is your own attribute, give it another name, and "
                    "write a column as ['name'].",
                    access->name);
    } else if (row && row->place != PLACE_NONE &&
               (rewrite->removed[at] || !policy_attribute(access->name))) {
        rewrite_excuse(rewrite, RULE_IO, at, at + 1);
        rewrite_excuse(rewrite, RULE_UNKNOWN_MEMBER, at, at + 1);
        if (access->node->kind != NODE_ATTRIBUTE ||
            !place_is_plain(rewrite->script, access->node, row->place))
            refuse_place(access->name, at, verdict);
    } else if (rewrite->removed[at] &&
               (row || !node_call(access->node) || harmless_to_call(access->name) ||
                harmless_of_ticker(access->name))) {
        rewrite_excuse(rewrite, RULE_UNKNOWN_MEMBER, at, at + 1);
    }
}

static bool reads_file(const Tree *tree, const Node *function, const char *library)
{
    const Node *call = node_call(function), *name = call ? call_arguments(call) : NULL;
    const Node *mode = name ? name->next : NULL;
    if (node_is(mode, NODE_KEYWORD_ARGUMENT) && g_str_equal(mode->first->name, "mode"))
        mode = mode->first->next;
    g_autofree char *text = literal_text(tree, mode);
    return g_str_equal(library, "builtins.open") ? !words_contain("a ab at w wb wt x", text)
                                                 : g_str_has_prefix(library, "pandas.read_");
}

static bool is_constant(const Rewrite *rewrite, const Node *node)
{
    const Symbol *symbol = names_symbol(rewrite->names, node);
    g_autofree char *text = literal_text(rewrite->tree, node);
    if (!symbol || symbol->owner->kind == NODE_CLASS || symbol->bindings->len > MOST_TRACED)
        return text != NULL;
    FOR_EACH_POINTER (const Node, binding, symbol->bindings) {
        g_autofree char *value = literal_text(rewrite->tree, binding_value(binding));
        if (!value)
            return false;
    }
    return true;
}

/* Another file's text can get into the link of the prices in ways that cannot be followed. */
static void judge_links(const Rewrite *rewrite, Verdict *verdict)
{
    FOR_EACH_POINTER (const Node, node, rewrite->tree->nodes) {
        const char *library = names_library(rewrite->names, node);
        if (!g_hash_table_contains(rewrite->replaced, node) ||
            !g_str_has_prefix(library, "pandas."))
            continue;
        const Node *name = place_argument(node_call(node));
        if (name && !place_is_local(rewrite->script, name) && !is_constant(rewrite, name))
            refuse_place(library, node->start, verdict);
    }
}

void rewrite_judge(Rewrite *rewrite, Verdict *verdict)
{
    Held held = {0};
    FOR_EACH_POINTER (const Node, node, rewrite->tree->nodes) {
        const char *library = names_library(rewrite->names, node);
        held.files += words_contain("read_bytes read_text", attribute_name(node));
        if (!library || node->field == FIELD_OBJECT || !rewrite->removed[node->start] ||
            (node->name && !names_occurrence(rewrite->names, node)->reads))
            continue;
        held.paths |= g_str_has_prefix(library, "pathlib.");
        held.workbooks |= g_str_equal(library, "pandas.ExcelWriter");
        held.files += reads_file(rewrite->tree, node, library);
        judge_library(rewrite, node, verdict);
    }
    keywords_judge(rewrite, verdict);
    const GArray *accesses = rewrite->script->accesses;
    for (guint i = 0; i < accesses->len; i++)
        judge_access(rewrite, &g_array_index(accesses, Access, i), held, verdict);
    if (held.files > 1)
        judge_links(rewrite, verdict);
}
