/* The result in each calendar period. */
#include <math.h>

#include "results/luck/tests.h"
#include "results/metrics/buy_hold.h"
#include "results/metrics/calendar.h"

typedef struct {
    const char *name;
    double fewest_days; /* of data, so that there are at least four periods */
    Span span;
    int spans;
    const char *label; /* for g_date_time_format(); a quarter's number follows it */
} PeriodUnit;

static const PeriodUnit UNITS[] = {
    {"year", 4 * 365, SPAN_YEAR, 1, "%Y"},  {"quarter", 365, SPAN_MONTH, 3, "%Y-Q"},
    {"month", 120, SPAN_MONTH, 1, "%Y-%m"}, {"week", 28, SPAN_WEEK, 1, "%G-W%V"},
    {"day", 0, SPAN_DAY, 1, "%F"},
};

static const PeriodUnit *choose_unit(const Bars *bars)
{
    gint64 days = bars_day(bars, bars->count - 1) - bars_day(bars, 0);
    const PeriodUnit *unit = UNITS;
    while ((double)days < unit->fewest_days)
        unit++;
    return unit;
}

/* Months are numbered so that January leaves 1 when divided by 12. */
static gint64 period_number(const PeriodUnit *unit, gint64 time)
{
    return (span_number(unit->span, time) - 1) / unit->spans;
}

static gsize period_end(const PeriodUnit *unit, const Bars *bars, gsize first)
{
    gint64 number = period_number(unit, bars_local(bars, first));
    gsize inside = first, outside = bars->count;
    while (outside - inside > 1) {
        gsize middle = inside + (outside - inside) / 2;
        *(period_number(unit, bars_local(bars, middle)) == number ? &inside : &outside) = middle;
    }
    return outside;
}

static char *label_of(const PeriodUnit *unit, gint64 time)
{
    g_autoptr(GDateTime) day = g_date_time_new_from_unix_utc(span_number(SPAN_DAY, time) * 86400);
    g_autofree char *label = g_date_time_format(day, unit->label);
    if (unit->spans == 1)
        return g_steal_pointer(&label);
    return g_strdup_printf("%s%d", label, (g_date_time_get_month(day) + 2) / 3);
}

/* A period's return runs from the last close before it. */
static LuckPeriod *describe_period(const PeriodUnit *unit, const Bars *bars, const Ledger *ledger,
                                   const double *values, gsize first, gsize end, gint64 trades)
{
    const double *equity = ledger->equity;
    gsize before = first > 0 ? first - 1 : 0, last = end - 1, warmup = ledger->warmup_bars;
    double held = values[MAX(last, warmup)] / values[MAX(before, warmup)];
    LuckPeriod *period = g_new(LuckPeriod, 1);
    *period = (LuckPeriod){label_of(unit, bars_local(bars, first)),
                           bar_time_format(bars->time[first]),
                           bar_time_format(bars->time[last]),
                           (equity[last] / equity[before] - 1) * 100,
                           (held - 1) * 100,
                           .trades = trades};
    return period;
}

static GPtrArray *list_periods(const PeriodUnit *unit, const Bars *bars, const Ledger *ledger)
{
    g_autofree guint *exits = g_new0(guint, bars->count);
    for (gsize i = 0; i < ledger->trade_count; i++)
        exits[ledger->trades[i].exit_bar]++;

    g_autofree double *values = holding_values(bars, ledger);
    GPtrArray *rows = g_ptr_array_new_with_free_func(luck_period_free);
    for (gsize first = 0, end; first < bars->count; first = end) {
        end = period_end(unit, bars, first);
        gint64 trades = 0;
        for (gsize i = first; i < end; i++)
            trades += exits[i];
        g_ptr_array_add(rows, describe_period(unit, bars, ledger, values, first, end, trades));
    }
    return rows;
}

LuckPeriods luck_by_period(const Bars *bars, const Ledger *ledger)
{
    const PeriodUnit *unit = choose_unit(bars);
    GPtrArray *rows = list_periods(unit, bars, ledger);
    int profitable = 0;
    double best = NAN;
    for (guint i = 0; i < rows->len; i++) {
        double change = ((const LuckPeriod *)rows->pdata[i])->return_pct;
        profitable += change > 0;
        best = fmax(best, change);
    }
    double rest = ledger->equity[bars->count - 1] / ledger->equity[0] / (1 + best / 100);
    return (LuckPeriods){g_strdup(unit->name), profitable, (rest - 1) * 100, NAN, .rows = rows};
}
