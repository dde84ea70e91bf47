#include "verify/adapt/keywords.h"
#include "verify/adapt/harmless.h"

#include <string.h>

#include "verify/checks/places.h"
#include "verify/checks/walk.h"
#include "verify/syntax/literal.h"

/* A link or a file, a formula for colours, TeX, Ghostscript or a server. */
#define HARMFUL_VALUE "[:(\\\\/]|usetex|latex|pgf|distiller|webagg"

/* Any other back end of pandas is a module to import. */
#define BACKENDS "matplotlib plotly"

/* These take a browser's command line, a page's script, a host, or TeX. */
#define REFUSED_KEYWORDS "browser post_script proxy usetex using"

/* The functions that take one of the keywords in this file. */
#define TAKERS "boxplot display download hist history make_mpf_style plot savefig show write_html"

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static bool is_one_of(const Tree *tree, const Node *node, const char *words)
{
    g_autofree char *text = literal_text(tree, node);
    return words_contain(words, text);
}

static bool is_harmless_text(const Tree *tree, const Node *node)
{
    g_autofree char *text = literal_text(tree, node);
    return text && !matches(HARMFUL_VALUE, text) && !place_has_ending(text);
}

static bool is_harmless_value(const Tree *tree, const Node *node)
{
    switch (node->kind) {
    case NODE_STRING:
    case NODE_CONCATENATED_STRING:
        return is_harmless_text(tree, node);
    case NODE_IDENTIFIER:
        return node->field == FIELD_NAME && !matches(HARMFUL_VALUE, node->name);
    case NODE_ARGUMENTS:
    case NODE_DICTIONARY:
    case NODE_KEYWORD_ARGUMENT:
    case NODE_LIST:
    case NODE_PAIR:
    case NODE_TUPLE:
    case NODE_UNARY:
        for (const Node *child = node->first; child; child = child->next)
            if (!is_harmless_value(tree, child))
                return false;
        return true;
    default:
        return !node->first;
    }
}

bool option_is_written_out(const Rewrite *rewrite, const Node *option)
{
    const Tree *tree = rewrite->tree;
    const Node *statement = node_statement(option), *target = option;
    if (statement_function(statement) == option)
        return is_harmless_value(tree, option->next);
    if (option->parent->kind == NODE_SUBSCRIPT && option == option->parent->first) {
        target = option->parent;
        if (option->next->next || !is_harmless_value(tree, option->next))
            return false;
    }
    const Node *value = binding_value(target);
    if (!value || target->parent->parent != statement)
        return false;
    return g_strcmp0(attribute_name(option), "backend") == 0 ? is_one_of(tree, value, BACKENDS)
                                                             : is_harmless_value(tree, value);
}

/* What a variable holds, if it is set once and only ever stands where `node` does: behind stars,
 * or after a keyword of the same name. Otherwise `node`. */
static const Node *unchanged_value(const Names *names, const Node *node)
{
    const Symbol *symbol = names_symbol(names, node);
    if (!symbol || symbol->bindings->len != 1 || symbol->owner->kind == NODE_CLASS ||
        symbol->reads->len > MOST_TRACED)
        return node;
    FOR_EACH_POINTER (const Node, read, symbol->reads)
        if (read->parent->kind != node->parent->kind ||
            g_strcmp0(read->parent->first->name, node->parent->first->name) != 0)
            return node;
    const Node *target = symbol->bindings->pdata[0], *value = binding_value(target);
    bool is_alone = value && value->parent == target->parent &&
                    target->parent->parent->kind == NODE_EXPRESSION_STATEMENT;
    return is_alone ? value : node;
}

static bool is_harmless_keyword(const Script *script, const Node *function, const char *name,
                                const Node *value)
{
    const Names *names = script->names;
    if (!name || words_contain(REFUSED_KEYWORDS, name))
        return name && (value->kind == NODE_FALSE || value->kind == NODE_NONE);
    if (g_str_equal(name, "backend"))
        return is_one_of(script->tree, value, BACKENDS);
    if (g_str_equal(name, "raw"))
        return !node_means(names, function, "builtins.display IPython.display.display");
    bool saves = g_strcmp0(attribute_name(function), "savefig") == 0 ||
                 node_means(names, function, "matplotlib.pyplot.savefig");
    if (g_str_equal(name, "base_mpl_style") || (saves && g_str_equal(name, "format")))
        return is_harmless_text(script->tree, value);
    if (!node_means(names, function, "mplfinance.plot") || !words_contain("savefig style", name))
        return true;
    value = unchanged_value(names, value);
    if (g_str_equal(name, "style"))
        return is_harmless_text(script->tree, value) ||
               script_calls(script, value, "mplfinance.make_mpf_style");
    if (!script_calls(script, value, "builtins.dict"))
        return place_names_file(script, value);
    for (const Node *item = call_arguments(value); item; item = item->next)
        if (item->kind != NODE_KEYWORD_ARGUMENT ||
            words_contain("backend format", item->first->name))
            return false;
    return place_is_plain(script, value->first, PLACE_IMAGE);
}

static bool are_harmless_keywords(const Script *script, const Node *function, const Node *item,
                                  bool is_spread)
{
    for (; item; item = item->next) {
        g_autofree char *key =
            item->kind == NODE_PAIR ? literal_text(script->tree, item->first) : NULL;
        if (item->kind == NODE_KEYWORD_ARGUMENT || item->kind == NODE_PAIR) {
            const char *name = item->kind == NODE_PAIR ? key : item->first->name;
            if (!is_harmless_keyword(script, function, name, item->first->next))
                return false;
        } else if (is_spread) {
            return false;
        } else if (item->kind == NODE_DOUBLE_SPLAT) {
            const Node *dict = unchanged_value(script->names, item->first);
            bool is_call = script_calls(script, dict, "builtins.dict");
            if ((!is_call && dict->kind != NODE_DICTIONARY) ||
                !are_harmless_keywords(script, function,
                                       is_call ? call_arguments(dict) : dict->first, true))
                return false;
        }
    }
    return true;
}

static bool is_called_harmlessly(const Script *script, const Node *function)
{
    const char *library = names_library(script->names, function) ?: "";
    if (function->parent->kind == NODE_EXPRESSION_STATEMENT && !function->parent->first->next)
        return true; /* its brackets were forgotten */
    /* As in df.plot.line(). */
    const Node *call = node_call(function->field == FIELD_OBJECT ? function->parent : function);
    const Node *given = call ? call_arguments(call) : NULL;
    /* The second argument of bokeh's show() is the browser. */
    bool may_name_browser =
        g_str_has_prefix(library, "bokeh.") && given &&
        (given->kind == NODE_SPLAT || (given->next && given->next->kind != NODE_KEYWORD_ARGUMENT));
    return call && !may_name_browser && are_harmless_keywords(script, function, given, false);
}

static void judge_call(const Script *script, const Node *function, const char *name, guint start,
                       Verdict *verdict)
{
    if (words_contain(TAKERS, name) && !is_called_harmlessly(script, function))
        verdict_add(verdict, RULE_IO, start,
                    "`%.100s` could start a program, reach the network or replace any file if you "
                    "run the script yourself. Call it directly, with its keywords written out and "
                    "with no browser, back end or proxy; or remove it.",
                    name);
}

/* Wherever a label is drawn, as a keyword, a key or a setter. */
static bool asks_for_tex(const Tree *tree, const Node *node)
{
    g_autofree char *text = literal_text(tree, node);
    return strstr(text ?: node->name ?: "", "usetex") != NULL;
}

void keywords_judge(const Rewrite *rewrite, Verdict *verdict)
{
    const Script *script = rewrite->script;
    bool has_plotly = false;
    FOR_EACH_POINTER (const Node, node, rewrite->tree->nodes) {
        const char *library = names_library(rewrite->names, node) ?: "";
        has_plotly |=
            g_str_has_prefix(library, "plotly") || is_one_of(rewrite->tree, node, "plotly");
        if (asks_for_tex(rewrite->tree, node))
            verdict_add(verdict, RULE_IO, node->start,
                        "`usetex` starts TeX if you run the script yourself. Remove it.");
        else if (rewrite->removed[node->start] && harmless_library(library) &&
                 (!node->name || names_occurrence(rewrite->names, node)->reads))
            judge_call(script, node, strrchr(library, '.') + 1, node->start, verdict);
    }
    for (guint i = 0; i < script->accesses->len; i++) {
        const Access *access = &g_array_index(script->accesses, Access, i);
        /* A chart can be handed to code that stays. A Ticker cannot. */
        bool applies = g_str_equal(access->name, "show") ? has_plotly
                       : words_contain("display download history", access->name)
                           ? rewrite->removed[access->start] && node_call(access->node)
                           : rewrite->removed[access->start] || !policy_attribute(access->name);
        bool is_indicator =
            words_contain("_strategy", attribute_name(access->receiver ?: access->node)) &&
            !node_call(access->node) && g_str_equal(access->name, "hist");
        /* As `args.plot` is, which an earlier step has found to be an option's value. */
        bool is_excused =
            rewrite_excuses(rewrite, &(Finding){.rule = RULE_IO, .start = access->start});
        if (applies && !is_indicator && !is_excused && !access->is_store &&
            !script_owns(script, access))
            judge_call(script, access->node, access->name, access->start, verdict);
    }
}
