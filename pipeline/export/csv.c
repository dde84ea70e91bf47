#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "pipeline/export/export.h"
#include "pipeline/export/weights.h"
#include "pipeline/run/files.h"
#include "results/ledger_csv.h"

/* `path` leads through what describe_row() returns. */
typedef struct {
    const char *name, *path[3];
} Field;

// clang-format off
#define OF_RUN(key) {key, {"run", key}}
#define OF_RESULT(key) {key, {"result", key}}
#define OF_PORTFOLIO(key) {key, {"result", "portfolio", key}}
#define METRIC(key) {key, {"result", "metrics", key}}
// clang-format on

static const Field JUDGEMENT[] = {
    {"verdict", {"result", "verdict", "grade"}},
    {"lookahead", {"result", "checks", "lookahead"}},
    {"audit", {"result", "checks", "audit"}},
    {NULL},
};

static const Field NAMES[] = {
    OF_RUN("run"),
    {"result", {"result", "number"}},
    OF_RUN("created"),
    OF_RUN("status"),
    OF_RUN("title"),
    OF_RESULT("strategy"),
    OF_RESULT("data"),
    OF_RESULT("start"),
    OF_RESULT("end"),
    OF_RESULT("bars"),
    {NULL},
};

/* These keep their places. Any other metric that is IN_CSV follows them. */
static const Field FIGURES[] = {
    METRIC("equity_final"),
    METRIC("return_pct"),
    METRIC("buy_hold_return_pct"),
    METRIC("cagr_pct"),
    METRIC("volatility_annual_pct"),
    METRIC("sharpe"),
    METRIC("sortino"),
    METRIC("calmar"),
    METRIC("max_drawdown_pct"),
    METRIC("trades"),
    METRIC("win_rate_pct"),
    METRIC("profit_factor"),
    METRIC("expectancy_pct"),
    METRIC("exposure_pct"),
    METRIC("commissions"),
    {"verdict_sentence", {"result", "verdict", "sentence"}},
    OF_RESULT("params"),
    OF_RESULT("settings"),
    OF_RESULT("code_sha256"),
    OF_RESULT("data_sha256"),
    METRIC("sharpe_standard"),
    OF_RESULT("rules"),
    {"orders_placed", {"result", "orders", "placed"}},
    {"orders_filled", {"result", "orders", "filled"}},
    {"orders_trimmed", {"result", "orders", "trimmed"}},
    {"orders_cancelled", {"result", "orders", "cancelled"}},
    {"leverage_needed", {"result", "orders", "leverage_needed"}},
    {"spread_paid", {"result", "costs", "spread"}},
    {"slippage_paid", {"result", "costs", "slippage"}},
    {"borrow_paid", {"result", "costs", "borrow"}},
    {"funding_paid", {"result", "costs", "funding"}},
    {"interest_received", {"result", "costs", "interest"}},
    {"dividends_received", {"result", "costs", "dividends"}},
    OF_RESULT("return_before_costs_pct"),
    {"corrections", {"corrections"}},
    OF_PORTFOLIO("instruments"),
    OF_PORTFOLIO("benchmark"),
    OF_PORTFOLIO("rebalances"),
    OF_PORTFOLIO("mean_holdings"),
    OF_PORTFOLIO("turnover_annual_pct"),
    OF_PORTFOLIO("gross_exposure_pct"),
    OF_PORTFOLIO("net_exposure_pct"),
    OF_PORTFOLIO("delisted"),
    {NULL},
};

static void append_value(GString *csv, const json_t *value)
{
    if (json_is_number(value)) {
        export_append_number(csv, json_number_value(value));
    } else if (json_is_string(value)) {
        csv_append_text(csv, json_string_value(value));
    } else if (json_is_object(value)) {
        g_autofree char *text = json_dumps(value, JSON_COMPACT | JSON_REAL_PRECISION(15));
        csv_append_text(csv, text);
    }
}

/* Ends each cell with a comma. Without `row`, the cells are the fields' names. */
static void append_cells(GString *csv, const Field *fields, const json_t *row)
{
    for (const Field *field = fields; field->name; field++) {
        const json_t *value = row;
        for (gsize i = 0; i < G_N_ELEMENTS(field->path) && field->path[i]; i++)
            value = json_object_get(value, field->path[i]);
        if (row)
            append_value(csv, value);
        else
            g_string_append(csv, field->name);
        g_string_append_c(csv, ',');
    }
}

static void end_row(GString *csv)
{
    csv->str[csv->len - 1] = '\n';
}

static json_t *describe_row(const json_t *run, const json_t *stored)
{
    g_autoptr(Result) result = result_read(stored);
    json_t *counts = result->orders ? json_object() : NULL;
    FOR_EACH_POINTER (const ResultCorrection, correction, result->corrections)
        json_object_set_new(counts, correction->kind, json_integer(correction->count));
    return json_pack("{s:O, s:o, s:o?}", "run", run, "result", result_to_json(result),
                     "corrections", counts);
}

static bool has_place(const Metric *metric)
{
    const Field *field = FIGURES;
    while (field->name && !g_str_equal(field->name, metric->name))
        field++;
    return field->name != NULL;
}

static void append_row(GString *csv, const json_t *run, const json_t *result)
{
    g_autoptr(json_t) row = run ? describe_row(run, result) : NULL;
    append_cells(csv, NAMES, row);
    append_cells(csv, JUDGEMENT, row);
    append_cells(csv, FIGURES, row);
    for (const Metric *metric = METRICS; metric->name; metric++)
        if (metric->places & IN_CSV && !has_place(metric))
            append_cells(csv, (Field[]){METRIC(metric->name), {NULL}}, row);
    end_row(csv);
}

GBytes *export_results_csv(const json_t *runs)
{
    GString *csv = g_string_new(NULL);
    append_row(csv, NULL, NULL);
    FOR_EACH_ITEM (run, runs) {
        const json_t *results = json_object_get(run, "results");
        for (gsize n = 0; n < MAX(json_array_size(results), 1); n++)
            append_row(csv, run, json_array_get(results, n));
    }
    return g_string_free_to_bytes(csv);
}

static char *judgement_cells(const json_t *row)
{
    GString *cells = g_string_new(",");
    append_cells(cells, JUDGEMENT, row);
    end_row(cells);
    return g_string_free(cells, FALSE);
}

GBytes *export_ledger_csv(const Run *run, const Result *result, const char *format, GError **error)
{
    const char *file = g_str_equal(format, "trades") ? FILE_TRADES : FILE_EQUITY;
    g_autoptr(GBytes) stored = g_str_equal(format, "weights")
                                   ? stored_weights_csv(run, result, error)
                                   : run_read(run, result_file(result->number, file).path, error);
    if (!stored)
        return NULL;
    g_autoptr(json_t) row = json_pack("{s:O}", "result", result->as_read);
    g_autofree char *names = judgement_cells(NULL), *values = judgement_cells(row);
    GString *csv = g_string_new(NULL);
    for (const char *line = bytes_text(stored), *end; (end = strchr(line, '\n')); line = end + 1) {
        g_string_append_len(csv, line, end - line);
        g_string_append(csv, line == bytes_text(stored) ? names : values);
    }
    return g_string_free_to_bytes(csv);
}
