#include "cli/run_view.h"

#include <string.h>

#include "base/file.h"
#include "base/grades.h"
#include "cli/claims_view.h"
#include "cli/costs_view.h"
#include "cli/figures.h"
#include "cli/findings.h"
#include "cli/forward_view.h"
#include "cli/luck_view.h"
#include "cli/output.h"
#include "cli/portfolio_view.h"
#include "cli/results_table.h"
#include "market/dating.h"
#include "pipeline/run/document.h"
#include "pipeline/run/files.h"

#define WIDTH 96

static void print_values(const char *label, json_t *values)
{
    g_autoptr(GString) line = g_string_new(NULL);
    FOR_EACH_MEMBER (name, value, values) {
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

static void print_table(const Result *result)
{
    g_autofree char *benchmark = name_benchmark(result);
    output_styled(STYLE_BOLD, "  %-16s %15s %16s\n", "", "Strategy", benchmark);
    for (const Metric *metric = METRICS; metric->name; metric++) {
        if (!(metric->places & IN_TERMINAL))
            continue;
        const double *own = metric_in(metric, &result->metrics);
        output_text("  %-16s %15s", metric->label, figure(metric->kind, *own).text);
        if (json_object_get(result->buy_hold.as_read, metric->name))
            output_text(" %16s", figure(metric->kind, *metric_in(metric, &result->buy_hold)).text);
        output_text("\n");
        if (own == &result->metrics.trades)
            output_text("  %-16s %15s\n", "Orders cancelled", count_cancelled(result).text);
    }
}

/* The verdict has given some warnings already, as its reasons. */
static void print_other_warnings(const Result *result)
{
    g_autoptr(Warnings) others = warnings_new();
    const json_t *reasons = result->verdict ? result->verdict->reasons : NULL;
    FOR_EACH_ITEM (warning, result->warnings)
        if (!json_array_has(reasons, json_object_get(warning, "message")))
            json_array_append(others, warning);
    output_warnings(others);
}

void print_result(const Result *result)
{
    print_replication(result->replication, result->timezone);
    output_text("\n");
    print_judgement(result->verdict);
    output_styled(STYLE_BOLD, "\n%s on %s", result->strategy, result->data);
    output_text(": %s bars, %.10s to %.10s%s%s\n\n",
                figure(FIGURE_COUNT, (double)result->bars).text,
                SHORT(dating_show(result->start, result->timezone)),
                SHORT(dating_show(result->end, result->timezone)), result->timezone ? ", " : "",
                result->timezone ?: "");
    print_table(result);
    output_text("\n");
    print_holdings(result);
    print_costs(result);
    /* Tests of luck would lend credit to figures that mean nothing. */
    if (!result->verdict || !judgement_is(result->verdict, GRADE_INVALID))
        print_luck(&result->luck, result->trials);
    output_text("\n  %-10s look-ahead: %s, audit: %s\n", "Checks", result->checks.lookahead,
                result->checks.audit);
    print_corrections(result);
    print_fit(result->fit);
    print_values("Parameters", result->params);
    print_settings(result->settings);
    print_other_warnings(result);
}

static bool has_new_sibling(const Run *run, const GPtrArray *results, const Result *result,
                            json_int_t known)
{
    const Plan *own = run_plan(run, result->number);
    FOR_EACH_POINTER (const Result, other, results) {
        const Plan *plan = other->number > known ? run_plan(run, other->number) : NULL;
        if (own && plan && plan != own && plan->batch == own->batch)
            return true;
    }
    return false;
}

/* Those that were planned together get only their rows of the table. */
static void print_results(const Run *run, const json_t *document, json_int_t known)
{
    /* The forward record speaks for the scheduled results. */
    g_autoptr(GPtrArray) results = document_backtests(document);
    g_autoptr(GPtrArray) brief = g_ptr_array_new();
    FOR_EACH_POINTER (Result, result, results) {
        if (result->number <= known)
            continue;
        if (has_new_sibling(run, results, result, known))
            g_ptr_array_add(brief, result);
        else
            print_result(result);
    }
    FOR_EACH_POINTER (const Result, result, brief) {
        if (!result->fit ||
            (result_index > 0 && !result->replication && result->fit->departures->len == 0))
            continue;
        output_styled(STYLE_BOLD, "\nResult %d, on %s\n", (int)result->number, result->data);
        print_replication(result->replication, result->timezone);
        print_departures(result->fit);
        print_fit(result_index == 0 ? result->fit : NULL);
    }
    if (results->len > 1)
        print_results_table(results, json_object_get(document, "pooled"));
    print_results_troubles(brief);
    if (brief->len > 0)
        output_text("\nSee one result in full with: rbi show %s --result N\n", run->id);
}

static void print_model(const json_t *model)
{
    if (!model)
        return;
    output_text("Model %s: %s request%s, %s tokens in, %s out\n",
                json_get_string(model, "answered") ?: json_get_string(model, "asked"),
                figure(FIGURE_COUNT, json_get_number(model, "requests")).text,
                json_get_integer(model, "requests") == 1 ? "" : "s",
                figure(FIGURE_COUNT, json_get_number(model, "prompt_tokens")).text,
                figure(FIGURE_COUNT, json_get_number(model, "completion_tokens")).text);
}

void print_run(const Run *run, const json_t *document, json_int_t known)
{
    g_autoptr(GBytes) code = run_read(run, latest_file(run, FILE_CODE).path, NULL);
    print_findings(FILE_WORKING_COPY, json_object_get(document, "findings"),
                   code ? bytes_text(code) : NULL);
    print_results(run, document, known);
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
