#include "cli/portfolio_view.h"

#include "cli/figures.h"
#include "cli/output.h"

#define LABEL "  %-15s "
#define MOST_NAMED 3
#define LONGEST_NAME 16

char *name_benchmark(const Result *result)
{
    if (!result->portfolio || !result->portfolio->benchmark)
        return g_strdup(result->portfolio ? "Equal weights" : "Buy and hold");
    return text_excerpt(SHORT(g_path_get_basename(result->portfolio->benchmark)), 2 * LONGEST_NAME);
}

static int by_size_of_profit(gconstpointer a, gconstpointer b)
{
    double first = fabs(json_get_number(*(json_t *const *)a, "profit"));
    double second = fabs(json_get_number(*(json_t *const *)b, "profit"));
    return (first < second) - (first > second);
}

static void print_extremes(const char *label, const json_t *instruments, int sign)
{
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    FOR_EACH_ITEM (instrument, instruments)
        if (sign * json_get_number(instrument, "profit") > 0)
            g_ptr_array_add(own, instrument);
    if (own->len == 0)
        return;
    g_ptr_array_sort(own, by_size_of_profit);
    output_text(LABEL, label);
    for (guint i = 0; i < MIN(own->len, MOST_NAMED); i++)
        output_text("%s%s %s%s", i ? "; " : "",
                    EXCERPT(json_get_string(own->pdata[i], "symbol") ?: "", LONGEST_NAME),
                    sign > 0 ? "+" : "",
                    figure(FIGURE_COUNT, json_get_number(own->pdata[i], "profit")).text);
    if (own->len > MOST_NAMED)
        output_text("; %s more %s", figure(FIGURE_COUNT, own->len - MOST_NAMED).text,
                    sign > 0 ? "gained" : "lost");
    output_text("\n");
}

void print_holdings(const Result *result)
{
    const ResultPortfolio *sums = result->portfolio;
    if (!sums)
        return;
    output_text(LABEL "%s, of which it held %.1f on average", "Instruments",
                figure(FIGURE_COUNT, (double)sums->instruments).text, sums->mean_holdings);
    if (sums->delisted > 0)
        output_text("; %s delisted while held", figure(FIGURE_COUNT, (double)sums->delisted).text);
    output_text("\n" LABEL "%s, with a turnover of %s%% a year\n", "Rebalances",
                figure(FIGURE_COUNT, (double)sums->rebalances).text,
                figure(FIGURE_COUNT, sums->turnover_annual_pct).text);
    output_text(LABEL "%ld%% gross and %ld%% net on average; at most %ld%% gross\n", "Exposure",
                lround(sums->gross_exposure_pct), lround(sums->net_exposure_pct),
                lround(sums->max_gross_exposure_pct));
    print_extremes("Best", result->instruments, 1);
    print_extremes("Worst", result->instruments, -1);
    output_text("\n");
}
