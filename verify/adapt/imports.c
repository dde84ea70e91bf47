/* Drops the imports that only the driver needed, and adds `import rbi`. */
#include <string.h>

#include "verify/adapt/paths.h"
#include "verify/adapt/walk.h"
#include "verify/common/words.h"

#define PLOTTING "matplotlib seaborn plotly bokeh mplfinance"
#define PLOT_FUNCTIONS "backtesting.lib.plot_heatmaps backtesting.set_bokeh_output"

/* Modules that can do harm go only if each use of them was one of these. */
#define GUARDED "os sys pathlib yfinance"
#define GUARDED_USES PATH_FUNCTIONS " " PATH_TESTS " sys.exit yfinance.download yfinance.Ticker"

static bool is_from(const char *modules, const char *library)
{
    g_autofree char *top = g_strndup(library, strcspn(library, "."));
    return words_contain(modules, top);
}

bool is_plotting(const char *library)
{
    return is_from(PLOTTING, library) || words_contain(PLOT_FUNCTIONS, library);
}

static bool is_harmless_use(const Names *names, const Node *read)
{
    while (read->field == FIELD_OBJECT && !node_means(names, read, GUARDED_USES))
        read = read->parent;
    return node_means(names, read, GUARDED_USES);
}

static bool can_drop(const Rewrite *rewrite, const Node *binding)
{
    const char *library = names_library(rewrite->names, binding);
    const Symbol *symbol = names_occurrence(rewrite->names, binding)->symbol;
    if (!library || !symbol || symbol->bindings->len > MOST_TRACED)
        return false;
    bool has_driver = rewrite->backtests->len > 0, is_guarded = is_from(GUARDED, library);
    if (!words_contain(BACKTEST " " SAMPLES, library) &&
        !(has_driver && (is_plotting(library) || (is_guarded && symbol->reads->len > 0))))
        return false;
    FOR_EACH_POINTER (const Node, read, symbol->reads)
        if (!rewrite->removed[read->start] ||
            (is_guarded && !is_harmless_use(rewrite->names, read)))
            return false;
    return true;
}

static void append_part(GString *text, const char *separator, const char *part, gssize length)
{
    g_string_append_len(g_string_append(text, text->len && length ? separator : ""), part, length);
}

/* Sorts one imported name into `kept` or `bars`, or drops it. Returns whether it is kept. */
static bool sort_item(Rewrite *rewrite, const Node *item, GString *kept, GString *bars)
{
    const Node *binding = node_child(item, FIELD_ALIAS) ?: item->first;
    const Symbol *symbol = names_occurrence(rewrite->names, binding)->symbol;
    bool is_sample = symbol && g_ptr_array_find(rewrite->samples, symbol, NULL);
    if (!is_sample && !can_drop(rewrite, binding)) {
        append_part(kept, ", ", rewrite->tree->code + item->start, item->end - item->start);
        return true;
    }
    if (is_sample)
        g_string_append_printf(bars, "%s%s = " SAMPLE_BARS, bars->len ? "; " : "", binding->name);

    /* A finding about the module stands at the statement's start. Where other names from the same
     * module are kept, the gate finds it again in the adapted code. */
    const Node *statement = item->parent;
    const Rule rules[] = {RULE_IMPORT, RULE_DRIVER, RULE_UNKNOWN_MEMBER};
    for (gsize i = 0; i < G_N_ELEMENTS(rules); i++)
        rewrite_excuse(rewrite, rules[i], item->start, item->end);
    if (item == statement->first || statement->kind == NODE_IMPORT_FROM)
        rewrite_excuse(rewrite, RULE_IMPORT, statement->start, statement->start + 1);
    return false;
}

static void rewrite_import(Rewrite *rewrite, const Node *statement, bool adds_rbi)
{
    g_autoptr(GString) kept = g_string_new(NULL);
    g_autoptr(GString) bars = g_string_new(NULL);
    const Node *module = node_child(statement, FIELD_MODULE_NAME);
    bool is_unchanged = true;
    for (const Node *item = statement->first; item; item = item->next)
        if (item->field == FIELD_NAME)
            is_unchanged &= sort_item(rewrite, item, kept, bars);
    if (is_unchanged) {
        if (adds_rbi)
            rewrite_span(rewrite, statement->start, statement->start, "import rbi; ");
        return;
    }

    if (kept->len > 0) {
        g_autofree char *name = module ? dotted_name_text(module) : NULL;
        g_autofree char *head =
            name ? g_strconcat("from ", name, " import ", NULL) : g_strdup("import ");
        g_string_prepend(kept, head);
    }
    g_autoptr(GString) text = g_string_new(adds_rbi ? "import rbi" : "");
    append_part(text, "; ", kept->str, (gssize)kept->len);
    append_part(text, "; ", bars->str, (gssize)bars->len);
    if (text->len > 0)
        rewrite_node(rewrite, statement, text->str);
    else
        rewrite_drop(rewrite, statement);
}

/* `import rbi` shares the line of the first import, so that no line moves. */
void rewrite_imports(Rewrite *rewrite)
{
    const Node *first = rewrite->tree->root->first;
    while (first && first->kind != NODE_IMPORT && first->kind != NODE_IMPORT_FROM)
        first = first->next;
    FOR_EACH_NODE (node, rewrite->tree->root) {
        if ((node->kind != NODE_IMPORT && node->kind != NODE_IMPORT_FROM) || node_is_in_class(node))
            continue;
        bool adds_rbi = rewrite->backtests->len > 0 && (!first || node->start <= first->start);
        rewrite_import(rewrite, node, adds_rbi);
    }
}
