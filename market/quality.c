#include "market/quality.h"

#include <math.h>

#include "base/message.h"
#include "market/bar_timing.h"
#include "market/cases.h"

/* Adjusted prices are rounded one by one, which can put a close a hair above its high. */
#define ROUNDING 1e-6

/* A move stands out at this many times the mean of so many on either side. */
#define TIMES_USUAL 6
#define USUAL_BARS 20

char *quality_find_fault(const double *values)
{
    if (values[COLUMN_HIGH] < values[COLUMN_LOW])
        return g_strdup_printf("the high, %.15g, is below the low, %.15g", values[COLUMN_HIGH],
                               values[COLUMN_LOW]);
    if (values[COLUMN_VOLUME] < 0)
        return g_strdup_printf("the volume, %.15g, is negative", values[COLUMN_VOLUME]);
    return NULL;
}

bool quality_check_bars(Bars *bars, const char *name, bool drops, Warnings *warnings,
                        GError **error)
{
    g_autofree char *first = NULL;
    gsize kept = 0;
    for (gsize row = 0; row < bars->count; row++) {
        double values[STANDARD_COLUMNS];
        for (guint i = 0; i < STANDARD_COLUMNS; i++)
            values[i] = bars->columns[i][row];
        g_autofree char *fault = quality_find_fault(values);
        if (!fault)
            bars_copy_row(bars, row, kept++);
        else if (!first)
            first = clock_describe(&bars->clock, bars->time[row]);
        if (fault && !drops)
            return error_set(error, ERROR_INPUT,
                             "%s: at %s %s\n" PASS_AS("bad-bars", "drop") " to leave such bars out",
                             name, first, fault);
    }
    if (first)
        warnings_add(warnings, "bad_bars",
                     "%s: dropped impossible bars, %zu in all, the first at %s", name,
                     bars->count - kept, first);
    bars->count = kept;
    return true;
}

static bool is_outside_range(const Bars *bars, gsize row)
{
    double *const *columns = bars->columns;
    double open = columns[COLUMN_OPEN][row], close = columns[COLUMN_CLOSE][row];
    double slack = fabs(close) * ROUNDING;
    return MAX(open, close) > columns[COLUMN_HIGH][row] + slack ||
           MIN(open, close) < columns[COLUMN_LOW][row] - slack;
}

static bool is_not_positive(const Bars *bars, gsize row)
{
    return bars->columns[COLUMN_OPEN][row] <= 0 || bars->columns[COLUMN_LOW][row] <= 0 ||
           bars->columns[COLUMN_CLOSE][row] <= 0;
}

static bool lacks_volume(const Bars *bars, gsize row)
{
    return isnan(bars->columns[COLUMN_VOLUME][row]);
}

static const struct {
    const char *kind;
    bool (*applies)(const Bars *bars, gsize row);
    const char *what, *advice;
    bool may_hold_throughout;
} CHECKS[] = {
    {"outside_range", is_outside_range, "the open or the close lies outside the low and the high",
     "orders may fill at prices that never traded; check the columns and the source", false},
    {"nonpositive_prices", is_not_positive, "a price is zero or negative",
     "returns across such bars mean nothing; check the source", false},
    {"missing_volume", lacks_volume, "the volume is missing", "the strategy sees NaN there", true},
};

void quality_warn(const Bars *bars, const char *name, Warnings *warnings)
{
    for (gsize i = 0; i < G_N_ELEMENTS(CHECKS); i++) {
        Cases cases = {0};
        for (gsize row = 0; row < bars->count; row++)
            if (CHECKS[i].applies(bars, row))
                cases_add(&cases, row);
        if (cases.count == 0 || (cases.count == bars->count && CHECKS[i].may_hold_throughout))
            continue;
        warnings_add(warnings, CHECKS[i].kind, "%s: %s, on %zu bar%s from %s\n%s", name,
                     CHECKS[i].what, cases.count, cases_plural(cases), BAR_AT(bars, cases.first),
                     CHECKS[i].advice);
    }
    bar_timing_warn_of_gaps(bars, name, warnings);
}

bool quality_stands_out(const Bars *bars, gsize row, double ratio)
{
    const double *close = bars->columns[COLUMN_CLOSE];
    double sum = 0, count = 0;
    for (gsize i = MAX(row, USUAL_BARS + 1) - USUAL_BARS; i < MIN(row + USUAL_BARS, bars->count);
         i++) {
        double move = fabs(log(close[i] / close[i - 1]));
        /* Another fault nearby must not excuse this one. */
        if (i != row && i != row + 1 && move < log(10)) {
            sum += move;
            count++;
        }
    }
    return log(ratio) * count >= TIMES_USUAL * sum;
}

char *quality_place(const Bars *bars, gsize row, const char *name)
{
    return bars->lines ? g_strdup_printf("%s:%u", name, bars->lines[row]) : g_strdup(name);
}

bool quality_doubt(const MarketOptions *options, const char *kind, const char *cause,
                   const char *choices, Warnings *warnings, GError **error)
{
    if (options->manner.is_for_backtest)
        return error_set(error, ERROR_INPUT, "%s\n%s", cause, choices);
    warnings_add(warnings, kind, "%s\na run stops here; %s", cause, choices);
    return true;
}
