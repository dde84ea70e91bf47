#include "cli/luck_view.h"

#include <math.h>

#include "base/grades.h"
#include "cli/figures.h"
#include "cli/output.h"
#include "results/verdict/judgement.h"

#define WIDTH 96
#define LABEL "  %-15s "
#define LABEL_WIDTH 18

/* Joins `pieces` with `gap`, in lines that start at column `indent`. Free with g_free(). */
static char *fill_lines(GStrv pieces, const char *gap, int indent)
{
    GString *text = g_string_new(NULL);
    glong column = indent, gap_width = g_utf8_strlen(gap, -1);
    for (GStrv piece = pieces; *piece; piece++) {
        glong width = g_utf8_strlen(*piece, -1);
        if (piece > pieces && column + gap_width + width > WIDTH) {
            g_string_append_printf(text, "\n%*s", indent, "");
            column = indent;
        } else if (piece > pieces) {
            g_string_append(text, gap);
            column += gap_width;
        }
        g_string_append(text, *piece);
        column += width;
    }
    return g_string_free(text, FALSE);
}

static char *wrap(const char *text, int indent)
{
    g_auto(GStrv) words = g_strsplit_set(text ?: "", " \n", -1);
    return fill_lines(words, " ", indent);
}

void print_judgement(const json_t *verdict)
{
    if (!verdict)
        return;
    Style style = judgement_is(verdict, GRADE_INVALID)          ? STYLE_BAD
                  : judgement_is(verdict, GRADE_WORTH_WATCHING) ? STYLE_GOOD
                                                                : STYLE_WARNING;
    g_autofree char *sentence = wrap(json_get_string(verdict, "sentence"), 0);
    output_styled(style, "%s\n", sentence);
    const json_t *reasons = json_object_get(verdict, "reasons");
    for (gsize i = 0; i < json_array_size(reasons); i++) {
        g_autofree char *reason = wrap(json_string_value(json_array_get(reasons, i)), 4);
        output_text("  - %s\n", reason);
    }
}

static void print_confidence(const char *label, const json_t *sharpe, const char *claim)
{
    double probability = json_get_number(sharpe, "probability");
    if (!isnan(probability))
        output_text(LABEL "%.1f%% confidence that %s\n", label, judgement_percent(probability),
                    claim);
}

static void print_bootstrap(const json_t *bootstrap)
{
    const json_t *range = json_object_get(bootstrap, "return_annual_pct");
    if (json_get_integer(bootstrap, "resamples") > 0)
        output_text(LABEL "%s to %s a year (%.0f%% interval)\n", "Resampled",
                    figure(FIGURE_CHANGE, json_get_number(range, "low")).text,
                    figure(FIGURE_CHANGE, json_get_number(range, "high")).text,
                    json_get_number(bootstrap, "confidence") * 100);
}

static void print_timing(const json_t *timing)
{
    if (json_get_integer(timing, "draws") > 0)
        output_text(LABEL "beats %.1f%% of %.0f draws of the same trades\n", "Random timing",
                    judgement_percent(json_get_number(timing, "beaten_pct") / 100),
                    json_get_number(timing, "draws"));
}

static void print_costs(const json_t *costs)
{
    double limit = json_get_number(costs, "break_even_commission");
    if (isnan(limit))
        output_text(LABEL "no profit even without commission\n", "Break-even");
    else
        output_text(LABEL "at a commission of %.3g%%; it paid %.3g%%\n", "Break-even", limit * 100,
                    json_get_number(costs, "commission") * 100);
}

static void print_periods(const json_t *periods)
{
    const json_t *rows = json_object_get(periods, "rows");
    g_auto(GStrv) cells = g_new0(char *, json_array_size(rows) + 1);
    for (gsize i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        cells[i] = g_strdup_printf("%s %8s", json_get_string(row, "label"),
                                   figure(FIGURE_CHANGE, json_get_number(row, "return_pct")).text);
    }
    g_autofree char *label = g_strconcat("By ", json_get_string(periods, "unit"), NULL);
    g_autofree char *lines = fill_lines(cells, "   ", LABEL_WIDTH);
    output_text(LABEL "%s\n", label, lines);
}

void print_luck(const json_t *luck)
{
    const json_t *trades = json_object_get(luck, "trades");
    if (json_get_integer(trades, "count") == 0)
        return;
    output_styled(STYLE_BOLD, "  Luck\n");
    if (json_is_true(json_object_get(trades, "too_few")))
        output_styled(STYLE_WARNING,
                      LABEL "with fewer than %.0f separate ones, these figures say little\n",
                      "Too few trades", json_get_number(trades, "needed"));
    print_confidence("Sharpe ratio", json_object_get(luck, "sharpe"), "it is truly above zero");
    print_confidence("Beyond market", json_object_get(luck, "beyond_market"),
                     "it earns more than its exposure explains");
    print_bootstrap(json_object_get(luck, "bootstrap"));
    print_timing(json_object_get(luck, "random_timing"));
    print_costs(json_object_get(luck, "costs"));
    print_periods(json_object_get(luck, "periods"));
}
