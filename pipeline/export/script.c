/* A class is written out as it is. A script that rbi adapted, or one on a market's clock, needs the
 * module `rbi`, and may have to run several times before its bars have the right shape, so it goes
 * in as a string. */
#include <math.h>
#include <string.h>

#include "base/file.h"
#include "base/paths.h"
#include "base/text.h"
#include "market/exchange.h"
#include "market/flow_columns.h"
#include "market/next_bar.h"
#include "pipeline/export/export.h"
#include "pipeline/export/template.h"
#include "pipeline/run/files.h"
#include "pipeline/run/schedules.h"

extern const char pipeline_export_templates_head_py_in[], pipeline_export_templates_seeds_py_in[],
    pipeline_export_templates_pandas_ta_py_in[], pipeline_export_templates_class_py_in[],
    pipeline_export_templates_script_py_in[], pipeline_export_templates_tail_py_in[],
    pipeline_export_templates_portfolio_head_py_in[], pipeline_export_templates_portfolio_py_in[];

#define LONGEST_COMMENT 300
#define MOST_PRICES 10000000

/* What Backtest() and FractionalBacktest() take. */
static const char *const LIBRARYS_SETTINGS[] = {
    "cash",    "commission",       "spread",          "margin",          "trade_on_close",
    "hedging", "exclusive_orders", "finalize_trades", "fractional_unit", NULL};

/* JSON's strings and numbers are Python's too. */
static void append_literal(GString *out, json_t *value)
{
    const char *comma = "";
    if (json_is_object(value)) {
        g_string_append_c(out, '{');
        FOR_EACH_MEMBER (key, member, value) {
            g_autoptr(json_t) name = json_string(key);
            append_literal(g_string_append(out, comma), name);
            append_literal(g_string_append(out, ": "), member);
            comma = ", ";
        }
        g_string_append_c(out, '}');
    } else if (json_is_array(value)) {
        g_string_append_c(out, '[');
        FOR_EACH_ITEM (member, value)
            append_literal(g_string_append(out, member_index ? ", " : ""), member);
        g_string_append_c(out, ']');
    } else if (json_is_real(value)) {
        gsize start = out->len;
        export_append_number(out, json_real_value(value));
        g_string_append(out, strpbrk(out->str + start, ".e") ? "" : ".0");
    } else if (json_is_string(value) || json_is_integer(value)) {
        g_autofree char *text = json_dumps(value, JSON_ENCODE_ANY);
        g_string_append(out, text);
    } else {
        g_string_append(out, json_is_true(value)    ? "True"
                             : json_is_false(value) ? "False"
                                                    : "None");
    }
}

static char *literal_of(json_t *value)
{
    GString *text = g_string_new(NULL);
    append_literal(text, value);
    return g_string_free(text, FALSE);
}

/* The result has each value in the type that the class got, but text and lists only in part. */
static json_t *given_params(const Run *run, const Result *result)
{
    const Plan *plan = run_plan(run, result->number);
    const Schedule *entry = run_schedule(run, result->schedule);
    const json_t *all = plan    ? plan->params
                        : entry ? json_object_get(entry->state.plan, "params")
                                : NULL;
    json_t *params = json_object();
    FOR_EACH_MEMBER (name, given, all) {
        json_t *used = json_object_get(result->params, name);
        bool is_whole = used && !json_is_string(given) && !json_is_array(given);
        json_object_set(params, name, is_whole ? used : given);
    }
    return params;
}

/* A function or a tuple is recorded as text, and comes from the script itself instead. */
static json_t *plain_settings(const Result *result)
{
    json_t *settings = json_object(), *used = result->settings;
    for (const char *const *name = LIBRARYS_SETTINGS; *name; name++)
        if (json_object_get(used, *name) && !json_get_string(used, *name))
            json_object_set(settings, *name, json_object_get(used, *name));
    json_t *fee = json_object_get(used, "fee_per_order"),
           *rate = json_object_get(settings, "commission");
    if (fee && rate)
        json_object_set_new(settings, "commission", json_pack("[O, O]", fee, rate));
    return settings;
}

/* What rbi's broker did, and the library will not. */
static json_t *list_differences(const Result *result)
{
    static const char *const OWN_SETTINGS[] = {"fee_per_unit", "spread_points", "multiplier"},
                             *const COSTS[] = {"slippage", "borrow", "funding", "interest",
                                               "dividends"};
    json_t *list = json_array();
    gsize i;
    for (i = 0; i < result->corrections->len; i++)
        json_array_append_new(
            list, json_string(((ResultCorrection *)result->corrections->pdata[i])->message));
    for (i = 0; i < G_N_ELEMENTS(OWN_SETTINGS); i++)
        if (json_get_number(result->settings, OWN_SETTINGS[i]) > 0)
            json_array_append_new(list, json_sprintf("it had the setting %s", OWN_SETTINGS[i]));
    for (i = 0; i < G_N_ELEMENTS(COSTS); i++)
        if (fabs(json_get_number(json_object_get(result->as_read, "costs"), COSTS[i])) > 0)
            json_array_append_new(list, json_sprintf("it counted %s", COSTS[i]));
    return list;
}

static guint count_shown_columns(const Bars *bars)
{
    guint count = 0;
    while (count < bars->column_count && !flow_is_named(bars->names[count]))
        count++;
    return count;
}

static char *bars_as_csv(const Bars *bars)
{
    GString *csv = g_string_new(NULL);
    guint columns = count_shown_columns(bars);
    for (gsize i = 0; i < bars->count; i++) {
        g_autofree char *time = bar_time_format(bars->time[i]);
        g_string_append(csv, time);
        for (guint column = 0; column < columns; column++)
            export_append_number(g_string_append_c(csv, ','), bars->columns[column][i]);
        g_string_append_c(csv, '\n');
    }
    return g_string_free(csv, FALSE);
}

static void append_head(GString *out, const Run *run, const Result *result)
{
    const Judgement *verdict = result->verdict;
    g_autofree char *data = text_excerpt(result->data ?: "", LONGEST_COMMENT),
                    *title = text_excerpt(run->title ?: "", LONGEST_COMMENT),
                    *number = g_strdup_printf("%" G_GINT64_FORMAT, result->number);
    template_append(
        out,
        result->portfolio ? pipeline_export_templates_portfolio_head_py_in
                          : pipeline_export_templates_head_py_in,
        (const char *[]){"run", run->id, "number", number, "title", title, "data", data, "grade",
                         EXCERPT(verdict ? verdict->grade : "none", 40), "sentence",
                         EXCERPT(verdict ? verdict->sentence : "This result was not judged.", 200),
                         "lookahead", EXCERPT(result->checks.lookahead ?: "skipped", 40), "audit",
                         EXCERPT(result->checks.audit ?: "skipped", 40), NULL});
}

/* The runtime's own modules that shape the bars, and then `last` unless it is NULL, as one text. */
static char *read_modules(const char *last, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (const char *const *name = (const char *[]){"clock", "exchange", "shapes", last, NULL};
         *name; name++) {
        g_autofree char *path = path_in_lib(SHORT(g_strdup_printf("harness/%s.py", *name)));
        g_autoptr(GBytes) module = file_read(path, MIB, error);
        if (!module)
            return NULL;
        g_string_append_printf(text, "%s\n\n", bytes_text(module));
    }
    return g_string_free(g_steal_pointer(&text), FALSE);
}

static void append_set_up(GString *out, const char *code)
{
    if (g_regex_match_simple("random|sample|rvs", code, 0, 0))
        g_string_append(out, pipeline_export_templates_seeds_py_in);
    if (strstr(code, "pandas_ta"))
        g_string_append(out, pipeline_export_templates_pandas_ta_py_in);
}

static char *quote_code(const char *code)
{
    GString *quoted = g_string_new(code);
    g_string_replace(quoted, "\\", "\\\\", 0);
    g_string_replace(quoted, "'''", "\\'\\'\\'", 0);
    return g_string_free(quoted, FALSE);
}

static bool append_code(GString *out, const char *code, const Bars *bars, GError **error)
{
    if (g_regex_match_simple("^[^#\\n]*(\\.(buy|sell|close)\\(.*\\b(at|units) *=|self\\.target\\()",
                             code, G_REGEX_MULTILINE, 0) &&
        !strstr(code, "def target("))
        return error_set(error, ERROR_INPUT,
                         "plain backtesting.py has no at=, units= or self.target(), so it cannot "
                         "repeat this result\n"
                         "export its trades or its report instead");
    append_set_up(out, code);
    /* An import from __future__ must be the first statement of its file. */
    bool has_own_clock = bars->clock.zone && bars->clock.zone != ZONE_UTC;
    if (!has_own_clock &&
        !g_regex_match_simple("\\brbi\\b|__future__|\\btz|astimezone|utc", code, 0, 0)) {
        template_append(out, pipeline_export_templates_class_py_in,
                        (const char *[]){"code", code, NULL});
        return true;
    }
    g_autofree char *modules = read_modules(NULL, error);
    if (!modules)
        return false;
    g_autoptr(json_t) clock = clock_to_json(&bars->clock);
    g_autoptr(json_t) exchange = strstr(code, "sessions") ? exchange_describe(bars) : NULL;
    g_autofree char *quoted = quote_code(code), *calendar = literal_of(exchange);
    template_append(out, pipeline_export_templates_script_py_in,
                    (const char *[]){"code", quoted, "modules", modules, "clock",
                                     SHORT(literal_of(clock)), "exchange", calendar, NULL});
    return true;
}

static json_t *list_shown_columns(const Bars *bars)
{
    json_t *names = json_array();
    for (guint column = 0; column < count_shown_columns(bars); column++)
        json_array_append_new(names, json_string(bars->names[column]));
    return names;
}

static void append_tail(GString *out, const Run *run, const Result *result, const Bars *bars)
{
    g_autoptr(json_t) given = given_params(run, result), plain = plain_settings(result),
                      names = list_shown_columns(bars);
    g_autoptr(json_t) list = list_differences(result),
                      change = json_number_or_null(result->metrics.return_pct),
                      class = json_string(result->strategy);
    g_autofree char *differences = literal_of(list), *gain = literal_of(change);
    g_autofree char *strategy = literal_of(class), *params = literal_of(given),
                    *settings = literal_of(plain), *columns = literal_of(names),
                    *rows = bars_as_csv(bars);
    bool is_fractional = json_get_flag(result->settings, "fractional");
    const char *engine = is_fractional ? "lib.FractionalBacktest" : "Backtest";
    template_append(out, pipeline_export_templates_tail_py_in,
                    (const char *[]){"strategy", strategy, "params", params, "settings", settings,
                                     "engine", engine, "columns", columns, "bars", rows,
                                     "differences", differences, "return", gain, NULL});
}

static char *fields_as_python(const Bars *bars)
{
    const Universe *universe = bars->universe;
    GString *text = g_string_new(NULL);
    for (guint field = 0; field < universe->field_count; field++) {
        if (flow_is_named(universe->fields[field]))
            continue;
        g_autoptr(json_t) name = json_string(universe->fields[field]);
        g_autofree char *key = literal_of(name);
        g_string_append_printf(text, "FIELDS[%s] = \"\"\"\\", key);
        for (gsize bar = 0; bar < bars->count; bar++) {
            g_string_append_printf(text, "\n%zu", bar);
            for (gsize i = 0; i < universe_count(universe); i++)
                export_append_number(g_string_append_c(text, ','),
                                     universe->values[field][i * universe->rows + bar]);
        }
        g_string_append(text, "\n\"\"\"\n");
    }
    return g_string_free(text, FALSE);
}

static bool check_portfolio(const Result *result, const Bars *bars, GError **error)
{
    const Universe *universe = bars->universe;
    if (universe_count(universe) * universe->field_count * bars->count > MOST_PRICES)
        return error_set(error, ERROR_INPUT,
                         "the universe has more than the %d values that a script may hold\n"
                         "export its weights instead",
                         MOST_PRICES);
    for (gsize i = 0; i < universe_count(universe); i++)
        if (json_object_get(universe_member(universe, i)->settings, "margin") && result->orders &&
            result->orders->trimmed > 0)
            return error_set(error, ERROR_INPUT,
                             "the weights were cut to the margins of single instruments, which a "
                             "script cannot repeat\nexport its weights instead");
    return true;
}

/* The job is as execute/runtime/portfolio.py reads it. */
static bool append_portfolio(GString *out, const Run *run, const Result *result, const char *code,
                             const Bars *bars, GError **error)
{
    g_autofree char *modules =
        check_portfolio(result, bars, error) ? read_modules("portfolio", error) : NULL;
    if (!modules)
        return false;
    json_t *symbols = json_array();
    for (gsize i = 0; i < universe_count(bars->universe); i++)
        json_array_append_new(symbols, json_string(universe_member(bars->universe, i)->symbol));
    g_autoptr(json_t) job =
        json_pack("{s:s?, s:o, s:f, s:{s:o, s:o, s:o, s:I, s:o?}}", "strategy", result->strategy,
                  "params", given_params(run, result), "margin",
                  json_number_value(json_object_get(result->settings, "margin")) ?: 1.0, "bars",
                  "symbols", symbols, "columns", list_shown_columns(bars), "clock",
                  clock_to_json(&bars->clock), "next_time", (json_int_t)next_bar_time(bars),
                  "exchange", strstr(code, "sessions") ? exchange_describe(bars) : NULL);
    append_set_up(out, code);
    g_autofree char *quoted = quote_code(code), *literal = literal_of(job),
                    *rows = bars_as_csv(bars), *fields = fields_as_python(bars);
    template_append(out, pipeline_export_templates_portfolio_py_in,
                    (const char *[]){"code", quoted, "modules", modules, "job", literal, "bars",
                                     rows, "fields", fields, NULL});
    return true;
}

GBytes *export_script(const Run *run, const Result *result, GError **error)
{
    Name name = attempt_file(result->attempt, FILE_CODE);
    g_autoptr(GBytes) code = run_read(run, name.path, error);
    g_autoptr(Bars) bars = code ? run_load_bars(run, result->data_sha256 ?: "", error) : NULL;
    if (!bars)
        return NULL;
    g_autoptr(GString) script = g_string_new(NULL);
    append_head(script, run, result);
    if (bars->universe ? !append_portfolio(script, run, result, bytes_text(code), bars, error)
                       : !append_code(script, bytes_text(code), bars, error))
        return NULL;
    if (!bars->universe)
        append_tail(script, run, result, bars);
    return g_string_free_to_bytes(g_steal_pointer(&script));
}
