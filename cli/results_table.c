#include "cli/results_table.h"

#include "base/grades.h"
#include "cli/costs_view.h"
#include "cli/luck_view.h"
#include "cli/output.h"
#include "cli/portfolio_view.h"

#define ROW "%3s  %11s %11s %9s %6s %6s %9s  %-15s  %s\n"
#define MOST_NUMBERS 8

static void print_row(const char *number, const Metrics *metrics, Figure cancelled,
                      const char *verdict, const char *data)
{
    output_text(ROW, number, figure(FIGURE_CHANGE, metrics->return_pct).text,
                figure(FIGURE_CHANGE, metrics->buy_hold_return_pct).text,
                figure(FIGURE_PERCENT, metrics->max_drawdown_pct).text,
                figure(FIGURE_DECIMAL, metrics->sharpe_standard).text,
                figure(FIGURE_COUNT, metrics->trades).text, cancelled.text, verdict, data);
}

static void print_pooled(const json_t *pooled)
{
    const json_t *numbers = json_object_get(pooled, "results");
    Metrics *metrics = metrics_from_json(json_object_get(pooled, "metrics"));
    g_autofree char *label = g_strdup_printf(
        "Pooled: one account, split equally between %d to %d",
        (int)json_integer_value(json_array_get(numbers, 0)),
        (int)json_integer_value(json_array_get(numbers, json_array_size(numbers) - 1)));
    print_row("", metrics, (Figure){""}, json_get_flag(pooled, "has_invalid") ? GRADE_INVALID : "",
              label);
    metrics_free(metrics);
}

void print_results_table(const GPtrArray *results, const json_t *pooled)
{
    bool has_mark = false, has_portfolio = false;
    FOR_EACH_POINTER (const Result, result, results) {
        has_mark |= result_is_librarys(result);
        has_portfolio |= result->portfolio != NULL;
    }
    output_styled(STYLE_BOLD, "\n" ROW, "#", "Return", name_benchmarks(has_portfolio), "Drawdown",
                  "Sharpe", "Trades", "Cancelled", "Verdict", "Data");
    FOR_EACH_POINTER (const Result, result, results) {
        g_autofree char *grade =
            g_strconcat(result->verdict ? result->verdict->grade : "", rules_mark(result), NULL);
        print_row(figure(FIGURE_COUNT, (double)result->number).text, &result->metrics,
                  count_cancelled(result), g_strdelimit(grade, "_", ' '), result->data);
    }
    if (pooled)
        print_pooled(pooled);
    if (has_mark)
        print_rules_footnote();
}

/* `first` is the first result that has a warning of this kind. */
static void print_once(const GPtrArray *results, const Result *first, const json_t *warning)
{
    g_autoptr(GString) others = g_string_new(NULL);
    guint count = 0;
    FOR_EACH_POINTER (const Result, result, results)
        if (result != first && warnings_has(result->warnings, json_get_string(warning, "kind")) &&
            count++ < MOST_NUMBERS)
            g_string_append_printf(others, "%s%d", others->len ? ", " : " (likewise ",
                                   (int)result->number);
    if (count > MOST_NUMBERS)
        g_string_append_printf(others, " and %u more", count - MOST_NUMBERS);
    g_autofree char *message =
        g_strdup_printf("result %d%s%s: %s", (int)first->number, others->str, count ? ")" : "",
                        json_get_string(warning, "message") ?: "");
    output_message(STYLE_WARNING, "warning:", message);
}

void print_results_troubles(const GPtrArray *results)
{
    g_autoptr(json_t) said = json_object();
    bool has_invalid = false;
    FOR_EACH_POINTER (const Result, result, results) {
        if (!has_invalid && judgement_is(result->verdict, GRADE_INVALID)) {
            has_invalid = true;
            output_styled(STYLE_BOLD, "\nResult %d\n", (int)result->number);
            print_judgement(result->verdict);
        }
        FOR_EACH_ITEM (warning, result->warnings) {
            const char *kind = json_get_string(warning, "kind");
            if (!kind || json_object_get(said, kind))
                continue;
            json_object_set_new(said, kind, json_true());
            print_once(results, result, warning);
        }
    }
}
