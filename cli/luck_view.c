#include "cli/luck_view.h"

#include <math.h>

#include "base/grades.h"
#include "cli/figures.h"
#include "cli/output.h"
#include "cli/wrap.h"
#include "results/verdict/reasons.h"

#define LABEL "  %-15s "
#define LABEL_WIDTH 18

void print_judgement(const Judgement *verdict)
{
    if (!verdict)
        return;
    Style style = judgement_is(verdict, GRADE_INVALID)          ? STYLE_BAD
                  : judgement_is(verdict, GRADE_WORTH_WATCHING) ? STYLE_GOOD
                                                                : STYLE_WARNING;
    g_autofree char *sentence = wrap(verdict->sentence, 0);
    output_styled(style, "%s\n", sentence);
    const json_t *reasons = verdict->reasons;
    for (gsize i = 0; i < json_array_size(reasons); i++) {
        g_autofree char *reason = wrap(json_string_value(json_array_get(reasons, i)), 4);
        output_text("  - %s\n", reason);
    }
}

static void print_confidence(const char *label, const Sharpe *sharpe, const char *claim)
{
    double probability = sharpe->probability;
    if (!isnan(probability))
        output_text(LABEL "%.1f%% confidence that %s\n", label, judgement_percent(probability),
                    claim);
}

static void print_bootstrap(const LuckBootstrap *bootstrap)
{
    const LuckInterval *range = &bootstrap->return_annual_pct;
    if (bootstrap->resamples > 0)
        output_text(LABEL "%s to %s a year (%.0f%% interval)\n", "Resampled",
                    figure(FIGURE_CHANGE, range->low).text, figure(FIGURE_CHANGE, range->high).text,
                    bootstrap->confidence * 100);
}

static void print_draws(const char *label, const LuckTiming *rank, const char *kept)
{
    if (rank && rank->draws > 0)
        output_text(LABEL "beats %.1f%% of %.0f simulations with the same %s\n", label,
                    judgement_percent(rank->beaten_pct / 100), (double)rank->draws, kept);
}

static void print_costs(const LuckCosts *costs)
{
    double limit = costs->break_even_commission;
    if (isnan(limit))
        output_text(LABEL "no profit even without commission\n", "Break-even");
    else
        output_text(LABEL "at a commission of %.3g%%; it paid %.3g%%\n", "Break-even", limit * 100,
                    costs->commission * 100);
}

static void print_periods(const LuckPeriods *periods)
{
    const GPtrArray *rows = periods->rows;
    g_auto(GStrv) cells = g_new0(char *, rows->len + 1);
    FOR_EACH_POINTER (const LuckPeriod, row, rows) {
        cells[row_index] =
            g_strdup_printf("%s %8s", row->label, figure(FIGURE_CHANGE, row->return_pct).text);
    }
    g_autofree char *label = g_strconcat("By ", periods->unit, NULL);
    g_autofree char *lines = fill_lines(cells, "   ", LABEL_WIDTH);
    output_text(LABEL "%s\n", label, lines);
}

void print_luck(const Luck *luck, gint64 trials)
{
    if (luck->trades.count == 0)
        return;
    output_styled(STYLE_BOLD, "\n  Luck");
    output_text("%s\n", trials > 1 ? ", before allowing for the other trials" : "");
    print_confidence("Sharpe ratio", &luck->sharpe, "it is truly above zero");
    print_confidence("Beyond market", &luck->beyond_market,
                     "it earns more than its exposure explains");
    print_bootstrap(&luck->bootstrap);
    print_draws("Random picks", luck->random_picks, "weights");
    print_draws("Random timing", &luck->random_timing, luck->random_picks ? "weights" : "trades");
    print_costs(&luck->costs);
    print_periods(&luck->periods);
}
