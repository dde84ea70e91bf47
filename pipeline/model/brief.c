#include "pipeline/model/brief.h"

#include "base/error.h"
#include "base/message.h"
#include "market/cell.h"
#include "market/snapshot.h"
#include "pipeline/model/exchange.h"
#include "pipeline/run/files.h"
#include "verify/gate.h"

#define MOST_SYMBOLS 60
#define TO_RESUME AT_TERMINAL(" to rbi resume %s")

static Bars *load_bars(const Run *run, GError **error)
{
    const Plan *plan = run_plan(run, run->backtests->len);
    return snapshot_load(plan && plan->data_sha256 ? plan->data_sha256 : "", error);
}

static GPtrArray *list_others(char *const *names, guint count)
{
    GPtrArray *others = g_ptr_array_new();
    for (guint i = 0; i < count; i++) {
        bool is_usual = flow_is_named(names[i]);
        for (Column column = 0; column < STANDARD_COLUMNS; column++)
            is_usual |= g_str_equal(names[i], STANDARD_NAMES[column]);
        if (!is_usual)
            g_ptr_array_add(others, names[i]);
    }
    return others;
}

static GPtrArray *list_symbols(const Universe *universe)
{
    GPtrArray *symbols = g_ptr_array_new();
    for (gsize i = 0; universe && i < universe_count(universe); i++)
        g_ptr_array_add(symbols, universe_member(universe, i)->symbol);
    return symbols;
}

static GPtrArray *list_fields(const Universe *universe)
{
    return list_others(universe ? universe->fields : NULL, universe ? universe->field_count : 0);
}

/* Takes `names`. */
static void append_names(GString *text, const char *title, GPtrArray *names)
{
    for (guint i = 0; i < MIN(names->len, MOST_SYMBOLS); i++)
        g_string_append_printf(text, "%s%s", i ? ", " : title, EXCERPT(names->pdata[i], 40));
    if (names->len > MOST_SYMBOLS)
        g_string_append_printf(text, " and %u more", names->len - MOST_SYMBOLS);
    g_string_append(text, names->len > 0 ? "\n" : "");
    g_ptr_array_unref(names);
}

static Briefing *describe(const Run *run, const Bars *bars, GError **error)
{
    g_autofree char *spec = spec_for_model(run, error);
    if (!spec)
        return NULL;
    GString *text = g_string_new(spec);
    append_names(text, "The data's symbols: ", list_symbols(bars->universe));
    append_names(text, "Other columns of each instrument: ", list_fields(bars->universe));
    append_names(text, "Series that can be read: ", list_others(bars->names, bars->column_count));
    Briefing *briefing = g_new(Briefing, 1);
    *briefing = (Briefing){{gate_describe_allowlist(), bars->universe}, g_string_free(text, FALSE)};
    return briefing;
}

Briefing *briefing_new(const Run *run, GError **error)
{
    g_autoptr(Bars) bars = load_bars(run, error);
    return bars ? describe(run, bars, error) : NULL;
}

void briefing_free(Briefing *briefing)
{
    g_free((char *)briefing->brief.allowlist);
    g_free(briefing->spec);
    g_free(briefing);
}

static GPtrArray *list_with_role(const json_t *form, bool is_read)
{
    GPtrArray *symbols = g_ptr_array_new();
    FOR_EACH_ITEM (instrument, json_object_get(form, "instruments"))
        if (json_get_string(instrument, "symbol") &&
            json_says(instrument, "role", "read") == is_read)
            g_ptr_array_add(symbols, (char *)json_get_string(instrument, "symbol"));
    return symbols;
}

static gboolean is_alike(const void *one, const void *other)
{
    g_autofree char *a = cell_key(one), *b = cell_key(other);
    return g_str_equal(a, b);
}

/* The user may have named a series otherwise, so one that no symbol claims stands for any. */
static GPtrArray *list_unsupplied(const Run *run, const json_t *form, const Bars *bars)
{
    g_autoptr(GPtrArray) known = list_symbols(bars->universe);
    g_ptr_array_extend_and_steal(known, list_fields(bars->universe));
    g_ptr_array_extend_and_steal(known, list_with_role(form, false));
    g_autoptr(GPtrArray) series = list_others(bars->names, bars->column_count);
    const json_t *sources = run_plan(run, run->backtests->len)->sources;
    gsize spare = json_array_size(json_object_get(sources, "with"));
    GPtrArray *missing = list_with_role(form, true);
    for (guint i = missing->len; i-- > 0;) {
        bool is_series =
            g_ptr_array_find_with_equal_func(series, missing->pdata[i], is_alike, NULL);
        spare -= is_series && spare > 0;
        if (is_series || g_ptr_array_find_with_equal_func(known, missing->pdata[i], is_alike, NULL))
            g_ptr_array_remove_index(missing, i);
    }
    if (missing->len <= spare)
        g_ptr_array_set_size(missing, 0);
    return missing;
}

static bool check_series(const Run *run, const json_t *form, const Bars *bars, GError **error)
{
    g_autoptr(GPtrArray) missing = list_unsupplied(run, form, bars);
    if (missing->len == 0)
        return true;
    g_autofree char *list = cell_list(missing), *key = cell_key(missing->pdata[0]);
    g_autofree char *name =
        g_ascii_strup(g_ascii_isalpha(*key) && strlen(key) < 12 ? key : "NAME", -1);
    return error_set(error, ERROR_INPUT,
                     "the strategy also reads %s, which the data lacks\n"
                     "give each series a name: " PASS_AS("with", "%s=FILE") TO_RESUME,
                     list, name, run->id);
}

static bool check_columns(const Run *run, const json_t *form, const Bars *bars, GError **error)
{
    g_autoptr(GPtrArray) needed = g_ptr_array_new();
    FOR_EACH_ITEM (column, json_object_get(form, "columns"))
        if (json_is_string(column) &&
            !cell_key_matches(json_string_value(column),
                              "^(|none|(adj\\w*)?(open|high|low|close|volume|price|return)s?)$"))
            g_ptr_array_add(needed, (char *)json_string_value(column));
    g_autoptr(GPtrArray) given = list_fields(bars->universe);
    g_ptr_array_extend_and_steal(given, list_others(bars->names, bars->column_count));
    if (needed->len == 0 || given->len > 0)
        return true;
    g_autofree char *list = cell_list(needed);
    return error_set(
        error, ERROR_INPUT,
        bars->universe
            ? "the strategy needs %s, but the data has only prices\n"
              "put that in a column of a table with a row for each date and symbol, and " PASS(
                  "universe") TO_RESUME
            : "the strategy needs %s, but the data has only prices\n" PASS_AS("with", "NAME=FILE")
                  TO_RESUME,
        list, run->id);
}

static bool check_data(const Run *run, const Bars *bars, GError **error)
{
    g_autoptr(json_t) form = run_read_json(run, FILE_SPEC_FORM, NULL);
    if (bars->universe || !json_says(form, "kind", "portfolio"))
        return check_series(run, form, bars, error) && check_columns(run, form, bars, error);
    g_autoptr(GPtrArray) traded = list_with_role(form, false);
    g_autofree char *list = traded->len > 0 ? cell_list(traded) : NULL;
    return error_set(error, ERROR_INPUT,
                     "the strategy is a portfolio of %s, and the data is one instrument\n"
                     "give their prices: " PASS("universe") TO_RESUME,
                     list ?: "several instruments", run->id);
}

Briefing *briefing_new_checked(const Run *run, GError **error)
{
    g_autoptr(Bars) bars = load_bars(run, error);
    return bars && check_data(run, bars, error) ? describe(run, bars, error) : NULL;
}
