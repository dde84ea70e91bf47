#include "cli/run_view.h"

#include <string.h>

#include "base/file.h"
#include "cli/costs_view.h"
#include "cli/figures.h"
#include "cli/findings.h"
#include "cli/forward_view.h"
#include "cli/luck_view.h"
#include "cli/output.h"
#include "pipeline/run/document.h"
#include "pipeline/run/files.h"
#include "results/metrics/metrics.h"

#define WIDTH 96

static const struct {
    const char *label, *metric;
    FigureKind kind;
} ROWS[] = {
    {"Return", "return_pct", FIGURE_CHANGE},
    {"Return a year", "cagr_pct", FIGURE_CHANGE},
    {"Final equity", "equity_final", FIGURE_DECIMAL},
    {"Max drawdown", "max_drawdown_pct", FIGURE_PERCENT},
    {"Sharpe ratio", "sharpe_standard", FIGURE_DECIMAL},
    {"Sortino ratio", "sortino", FIGURE_DECIMAL},
    {"Trades", "trades", FIGURE_COUNT},
    {"Orders cancelled", "cancelled", FIGURE_COUNT},
    {"Win rate", "win_rate_pct", FIGURE_PERCENT},
    {"Profit factor", "profit_factor", FIGURE_DECIMAL},
    {"Time in market", "exposure_pct", FIGURE_PERCENT},
};

static void print_values(const char *label, json_t *values)
{
    g_autoptr(GString) line = g_string_new(NULL);
    const char *name;
    json_t *value;
    json_object_foreach (values, name, value) {
        g_autofree char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
        if (line->len > 0 && line->len + strlen(name) + strlen(text) > WIDTH - 16) {
            output_styled(STYLE_DIM, "  %-10s%s\n", label, line->str);
            g_string_truncate(line, 0);
            label = "";
        }
        g_string_append_printf(line, " %s=%s", name, text);
    }
    if (line->len > 0)
        output_styled(STYLE_DIM, "  %-10s%s\n", label, line->str);
}

static void print_table(const json_t *result)
{
    g_autoptr(json_t) own = json_deep_copy(json_object_get(result, "metrics"));
    json_object_set_new(own, "sharpe_standard",
                        json_number_or_null(metrics_standard_sharpe(result)));
    json_object_set(own, "cancelled",
                    json_object_get(json_object_get(result, "orders"), "cancelled"));
    const json_t *held = json_object_get(result, "buy_hold");
    output_styled(STYLE_BOLD, "  %-16s %15s %16s\n", "", "Strategy", "Buy and hold");
    for (gsize i = 0; i < G_N_ELEMENTS(ROWS); i++) {
        output_text("  %-16s %15s", ROWS[i].label,
                    figure(ROWS[i].kind, json_get_number(own, ROWS[i].metric)).text);
        if (json_object_get(held, ROWS[i].metric))
            output_text(" %16s", figure(ROWS[i].kind, json_get_number(held, ROWS[i].metric)).text);
        output_text("\n");
    }
}

/* The verdict has given some warnings already, as its reasons. */
static void print_other_warnings(const json_t *result)
{
    g_autoptr(Warnings) others = warnings_new();
    const json_t *reasons = json_object_get(json_object_get(result, "verdict"), "reasons");
    gsize i;
    json_t *warning;
    json_array_foreach (json_object_get(result, "warnings"), i, warning)
        if (!json_array_has(reasons, json_object_get(warning, "message")))
            json_array_append(others, warning);
    output_warnings(others);
}

static void print_result(const json_t *result)
{
    const json_t *checks = json_object_get(result, "checks");
    output_text("\n");
    print_judgement(json_object_get(result, "verdict"));
    output_styled(STYLE_BOLD, "\n%s on %s", json_get_string(result, "strategy"),
                  json_get_string(result, "data"));
    output_text(": %s bars, %.10s to %.10s\n\n",
                figure(FIGURE_COUNT, json_get_number(result, "bars")).text,
                json_get_string(result, "start"), json_get_string(result, "end"));
    print_table(result);
    output_text("\n");
    print_costs(result);
    output_text("\n");
    print_luck(json_object_get(result, "luck"));
    output_text("\n  %-10s look-ahead: %s, audit: %s\n", "Checks",
                json_get_string(checks, "lookahead"), json_get_string(checks, "audit"));
    print_corrections(result);
    print_values("Parameters", json_object_get(result, "params"));
    print_values("Settings", json_object_get(result, "settings"));
    print_other_warnings(result);
}

#define COMPARISON "%3s  %11s %11s %9s %6s %6s %9s  %-15s  %s\n"

static void print_comparison(const json_t *results)
{
    output_styled(STYLE_BOLD, "\n" COMPARISON, "#", "Return", "Buy & hold", "Drawdown", "Sharpe",
                  "Trades", "Cancelled", "Verdict", "Data");
    bool has_mark = false;
    for (gsize i = 0; i < json_array_size(results); i++) {
        const json_t *result = json_array_get(results, i),
                     *metrics = json_object_get(result, "metrics");
        g_autofree char *grade =
            g_strconcat(json_get_string(json_object_get(result, "verdict"), "grade") ?: "",
                        rules_mark(result), NULL);
        has_mark |= *rules_mark(result) != '\0';
        output_text(COMPARISON, figure(FIGURE_COUNT, json_get_number(result, "number")).text,
                    figure(FIGURE_CHANGE, json_get_number(metrics, "return_pct")).text,
                    figure(FIGURE_CHANGE, json_get_number(metrics, "buy_hold_return_pct")).text,
                    figure(FIGURE_PERCENT, json_get_number(metrics, "max_drawdown_pct")).text,
                    figure(FIGURE_DECIMAL, metrics_standard_sharpe(result)).text,
                    figure(FIGURE_COUNT, json_get_number(metrics, "trades")).text,
                    count_cancelled(result).text, g_strdelimit(grade, "_", ' '),
                    json_get_string(result, "data"));
    }
    if (has_mark)
        print_rules_footnote();
}

static void print_model(const json_t *model)
{
    if (!model)
        return;
    output_text("Model %s: %s requests, %s tokens in, %s out\n",
                json_get_string(model, "answered") ?: json_get_string(model, "asked"),
                figure(FIGURE_COUNT, json_get_number(model, "requests")).text,
                figure(FIGURE_COUNT, json_get_number(model, "prompt_tokens")).text,
                figure(FIGURE_COUNT, json_get_number(model, "completion_tokens")).text);
}

void print_run(const Run *run, const json_t *document, json_int_t known)
{
    g_autoptr(GBytes) code = run_read(run, latest_file(run, FILE_CODE).path, NULL);
    print_findings(FILE_WORKING_COPY, json_object_get(document, "findings"),
                   code ? bytes_text(code) : NULL);
    /* The forward record speaks for the scheduled results. */
    g_autoptr(json_t) results = document_backtests(document);
    for (gsize i = 0; i < json_array_size(results); i++)
        if (json_get_integer(json_array_get(results, i), "number") > known)
            print_result(json_array_get(results, i));
    if (json_array_size(results) > 1)
        print_comparison(results);
    const json_t *schedules = json_object_get(document, "schedules");
    for (gsize i = 0; known == 0 && i < json_array_size(schedules); i++) {
        output_text("\n");
        print_schedule(json_array_get(schedules, i));
    }

    output_text("\n");
    output_warnings(json_object_get(document, "warnings"));
    print_model(json_object_get(document, "model"));
    g_autofree char *status = g_strdelimit(g_strdup(json_get_string(document, "status")), "_", ' ');
    output_text("Run %s (%s) is in %s\n", run->id, status, run->dir);
}
