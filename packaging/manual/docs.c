/* Rewrites the marked tables in the Markdown files that it is given:
 *
 *     <!-- make docs: NAME -->
 *     ...
 *     <!-- end -->
 *
 * To add one, write a function and a row of TABLES, put the two marks in a page, and `make docs`.
 */
#include <stdio.h>

#include "base/error.h"
#include "packaging/manual/tables.h"

#define REGION "^(<!-- make docs: (.*?) -->\n).*?^(<!-- end -->)"

const char *keep(char *text)
{
    g_autofree char *owned = text;
    return g_intern_string(owned);
}

void put_row(GString *page, const char *const *cells, gsize count)
{
    for (gsize i = 0; i < count; i++) {
        g_autoptr(GString) cell = g_string_new(cells[i]);
        g_string_replace(cell, "|", "\\|", 0);
        g_string_append_printf(page, "| %s%s", cell->str, cell->len ? " " : "");
    }
    g_string_append(page, "|\n");
}

void put_rule(GString *page, gsize count)
{
    while (count-- > 0)
        g_string_append(page, "|---");
    g_string_append(page, "|\n");
}

static const struct {
    const char *name;
    void (*put)(GString *page);
} TABLES[] = {
    {"commands", put_commands},
    {"backtest flags", put_backtest_flags},
    {"cost flags", put_cost_flags},
    {"data flags", put_data_flags},
    {"variables", put_variables},
    {"flag ranges", put_flag_ranges},
    {"quotas", put_quotas},
    {"providers", put_providers},
    {"metrics", put_metrics},
    {"markets", put_markets},
    {"corrections", put_corrections},
    {"tolerances", put_tolerances},
    {"presets", put_presets},
    {"modules", put_modules},
    {"gate rules", put_gate_rules},
    {"routes", put_routes},
    {"error codes", put_error_codes},
    {"json", put_json},
    {"tools", put_tools},
};

static gboolean put_region(const GMatchInfo *match, GString *page, void *error)
{
    g_auto(GStrv) groups = g_match_info_fetch_all(match);
    for (gsize i = 0; i < G_N_ELEMENTS(TABLES); i++) {
        if (!g_str_equal(groups[2], TABLES[i].name))
            continue;
        TABLES[i].put(g_string_append(page, groups[1]));
        g_string_append(page, groups[3]);
        return FALSE;
    }
    error_set(error, ERROR_INPUT, "no table is named \"%s\"", groups[2]);
    return TRUE;
}

static bool rewrite(const char *path, GError **error)
{
    g_autoptr(GRegex) region = g_regex_new(REGION, G_REGEX_MULTILINE | G_REGEX_DOTALL, 0, NULL);
    g_autofree char *old = NULL;
    if (!g_file_get_contents(path, &old, NULL, error))
        return false;
    g_autofree char *new =
        g_regex_replace_eval(region, old, -1, 0, 0, put_region, (void *)error, NULL);
    return !*error && (g_str_equal(old, new) || g_file_set_contents(path, new, -1, error));
}

int main(int count, char **paths)
{
    g_autoptr(GError) error = NULL;
    for (int i = 1; i < count; i++) {
        if (!rewrite(paths[i], &error)) {
            fprintf(stderr, "%s: %s\n", paths[i], error->message);
            return 1;
        }
    }
    return 0;
}
