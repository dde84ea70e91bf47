/* Drops the imports that nothing needs any more, and adds `import rbi`. */
#include "verify/adapt/harmless.h"
#include "verify/adapt/rewrite.h"
#include "verify/checks/walk.h"

static bool is_refused(const char *library)
{
    const Permission *permission = policy_library(library);
    return !permission || permission->use == USE_REFUSED;
}

static bool imports_harmlessly(const Node *item)
{
    const Node *module = node_child(item->parent, FIELD_MODULE_NAME);
    const Node *dotted = item->kind == NODE_ALIASED_IMPORT ? item->first : item;
    if (module && (module->kind != NODE_DOTTED_NAME || *dotted->first->name == '_'))
        return false;
    g_autofree char *name = dotted_name_text(module ?: dotted);
    return harmless_to_import(name);
}

static bool can_drop(const Rewrite *rewrite, const Node *item, const Node *binding)
{
    const char *library = names_library(rewrite->names, binding);
    const Symbol *symbol = names_occurrence(rewrite->names, binding)->symbol;
    if (!library || !symbol || symbol->bindings->len > MOST_TRACED ||
        symbol->owner->kind == NODE_CLASS || !is_refused(library) || !imports_harmlessly(item) ||
        !(rewrite->has_strategy || words_contain(BACKTEST " " SAMPLES, library)))
        return false;
    FOR_EACH_POINTER (const Node, read, symbol->reads)
        if (names_library(rewrite->names, read) && !rewrite_removes_harmlessly(rewrite, read))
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
    if (!is_sample && !can_drop(rewrite, item, binding)) {
        append_part(kept, ", ", rewrite->tree->code + item->start, item->end - item->start);
        return true;
    }
    if (is_sample)
        g_string_append_printf(bars, "%s%s = " SAMPLE_BARS, bars->len ? "; " : "", binding->name);

    /* A finding about the module stands at the statement's start. Where other names from the same
     * module are kept, the gate finds it again in the adapted code. */
    const Node *statement = item->parent;
    const Rule rules[] = {RULE_IMPORT, RULE_IO, RULE_DRIVER, RULE_UNKNOWN_MEMBER};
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
        if ((node->kind != NODE_IMPORT && node->kind != NODE_IMPORT_FROM) ||
            node_is_in_strategy(node))
            continue;
        bool adds_rbi = rewrite->backtests->len > 0 && (!first || node->start <= first->start);
        rewrite_import(rewrite, node, adds_rbi);
    }
}
