#include "cli/sweep_view.h"

#include <math.h>

#include "cli/figures.h"
#include "cli/luck_view.h"
#include "cli/output.h"
#include "cli/portfolio_view.h"
#include "market/dating.h"
#include "pipeline/run/files.h"
#include "results/verdict/reasons.h"

#define BEST_SHOWN 5
#define ROW "  %-26s %8s %8s %12s %7s  %s\n"

static char *describe_params(const json_t *entry)
{
    GString *text = g_string_new(NULL);
    FOR_EACH_MEMBER (name, value, json_object_get(entry, "params")) {
        g_autofree char *shown = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
        g_string_append_printf(text, "%s%s=%s", text->len ? " " : "", name, shown);
    }
    return g_string_free(text, FALSE);
}

static double number_in(const json_t *entry, const char *part, const char *name)
{
    return json_get_number(json_object_get(entry, part), name);
}

static void print_heading(const char *title)
{
    output_styled(STYLE_BOLD, "\n  %-25s %9s %29s\n", "", "In sample",
                  "------ Out of sample ------");
    output_styled(STYLE_BOLD, ROW, title, "Sharpe", "Sharpe", "return", "trades", "Parameters");
}

/* `entry` is a point or a fold. */
static void print_row(const char *label, const json_t *entry)
{
    g_autofree char *params = describe_params(entry);
    output_text(ROW, label, figure(FIGURE_DECIMAL, number_in(entry, "earlier", "sharpe")).text,
                figure(FIGURE_DECIMAL, number_in(entry, "later", "sharpe")).text,
                figure(FIGURE_CHANGE, number_in(entry, "later", "return_pct")).text,
                figure(FIGURE_COUNT, number_in(entry, "later", "trades")).text,
                *params ? params : "none had traded yet");
}

static int by_earlier_sharpe(const void *a, const void *b)
{
    double first = number_in(*(json_t *const *)a, "earlier", "sharpe");
    double second = number_in(*(json_t *const *)b, "earlier", "sharpe");
    return (first < second) - (first > second);
}

static void print_best(const json_t *sweep)
{
    const json_t *points = json_object_get(sweep, "points");
    const json_t *chosen = json_array_get(points, (gsize)number_in(sweep, "chosen", "point"));
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    FOR_EACH_ITEM (point, points)
        if (point != chosen && !isnan(number_in(point, "earlier", "sharpe")))
            g_ptr_array_add(others, point);
    g_ptr_array_sort(others, by_earlier_sharpe);

    g_autofree char *title =
        g_strdup_printf("Best before %.10s", ON_CLOCK(sweep, json_get_string(sweep, "split")));
    print_heading(title);
    print_row("chosen", chosen);
    for (guint i = 0; i < MIN(others->len, BEST_SHOWN - 1); i++)
        print_row("", others->pdata[i]);
}

static void print_folds(const json_t *sweep, const json_t *folds)
{
    print_heading("Walking forward");
    FOR_EACH_ITEM (fold, folds) {
        g_autofree char *dates =
            g_strdup_printf("%.10s to %.10s", ON_CLOCK(sweep, json_get_string(fold, "start")),
                            ON_CLOCK(sweep, json_get_string(fold, "end")));
        print_row(dates, fold);
    }
}

static void print_stretch(const json_t *sweep, const char *label, const json_t *stretch,
                          const char *benchmark)
{
    output_text("  %-15s %s in %s trades from %.10s, against %s for %s\n", label,
                figure(FIGURE_CHANGE, number_in(stretch, "metrics", "return_pct")).text,
                figure(FIGURE_COUNT, number_in(stretch, "metrics", "trades")).text,
                ON_CLOCK(sweep, json_get_string(stretch, "start")),
                figure(FIGURE_CHANGE, number_in(stretch, "buy_hold", "return_pct")).text,
                benchmark);
}

static char *name_held(const Run *run, const json_t *sweep)
{
    gint64 number = json_get_integer(json_object_get(sweep, "chosen"), "result");
    g_autoptr(Result) result = run_read_result(run, number, NULL);
    if (!result || !result->portfolio)
        return g_strdup("buy and hold");
    return result->portfolio->benchmark ? name_benchmark(result) : g_strdup("equal weights");
}

static void print_choice(const Run *run, const json_t *sweep)
{
    g_autofree char *benchmark = name_held(run, sweep);
    const json_t *walk = json_object_get(sweep, "walk_forward");
    const json_t *deflated = json_object_get(sweep, "deflated_sharpe");
    print_best(sweep);
    print_folds(sweep, json_object_get(walk, "folds"));
    output_text("\n");
    print_stretch(sweep, "Out of sample", json_object_get(sweep, "holdout"), benchmark);
    print_stretch(sweep, "Walk-forward", walk, benchmark);
    output_text("  %-15s %.1f%%: the best of %.0f trials has %.2f, where luck alone gives %.2f\n",
                "Deflated Sharpe", judgement_percent(json_get_number(deflated, "probability")),
                json_get_number(sweep, "trials"), json_get_number(deflated, "sharpe"),
                json_get_number(deflated, "best_by_chance"));
    if (!isnan(number_in(sweep, "chosen", "result")))
        output_text("  %-15s result %.0f of the run\n", "Chosen",
                    number_in(sweep, "chosen", "result"));
}

static void warn_of(const json_t *points, const char *status, const char *what)
{
    const json_t *first = NULL;
    gsize count = 0;
    FOR_EACH_ITEM (point, points)
        if (json_says(point, "status", status) && count++ == 0)
            first = point;
    if (!first)
        return;
    const char *error = json_get_string(first, "error");
    g_autofree char *params = describe_params(first);
    g_autofree char *message =
        g_strdup_printf("%zu of %zu combinations %s, such as %s%s%s", count,
                        json_array_size(points), what, params, error ? "\n" : "", error ?: "");
    output_message(STYLE_WARNING, "warning:", message);
}

void print_sweep(const Run *run, const json_t *sweep)
{
    const json_t *points = json_object_get(sweep, "points");
    output_text("\n");
    g_autoptr(Judgement) verdict = judgement_from_json(json_object_get(sweep, "verdict"));
    print_judgement(verdict);
    output_styled(STYLE_BOLD, "\nSweep %.0f on %s", json_get_number(sweep, "number"),
                  json_get_string(sweep, "data"));
    output_text(": a grid of %s\n", figure(FIGURE_COUNT, (double)json_array_size(points)).text);
    if (json_is_object(json_object_get(sweep, "chosen")))
        print_choice(run, sweep);
    warn_of(points, "failed", "failed");
    warn_of(points, "no_trades", "made no trades");
}
