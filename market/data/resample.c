#include "market/data/resample.h"

#include "base/message.h"
#include "market/bar_size.h"
#include "market/exchange.h"
#include "market/flow_columns.h"
#include "market/members/weave.h"
#include "market/payouts.h"

#define DAY NANOSECONDS_PER_DAY
#define SATURDAY 5
#define SUNDAY 6

typedef struct {
    const Bars *bars;
    gint64 own, size;
    gint64 opening;        /* the usual time of day of a day's first bar */
    bool opens_on_sundays; /* in the evening, as currencies do; those hours count as Monday's */
    GArray *starts;        /* the first row of each new bar, and then the end of the last */
} Grouping;

static gsize start_of(const Grouping *grouping, gsize bar)
{
    return g_array_index(grouping->starts, gsize, bar);
}

static gint64 time_of_day(const Bars *bars, gsize row)
{
    return bars_local(bars, row) - bars_day(bars, row) * DAY;
}

static int by_time(const void *a, const void *b)
{
    return (*(const gint64 *)a > *(const gint64 *)b) - (*(const gint64 *)a < *(const gint64 *)b);
}

static void find_hours(Grouping *grouping)
{
    const Bars *bars = grouping->bars;
    g_autoptr(GArray) openings = g_array_new(FALSE, FALSE, sizeof(gint64));
    gsize evenings = 0, mornings = 0;
    for (gsize row = 0; row < bars->count; row++) {
        gint64 time = time_of_day(bars, row);
        if (row > 0 && bars_day(bars, row) == bars_day(bars, row - 1))
            continue;
        g_array_append_val(openings, time);
        if (weekday_of(bars_day(bars, row)) == SUNDAY)
            ++*(time >= DAY / 2 ? &evenings : &mornings);
    }
    g_array_sort(openings, by_time);
    grouping->opening = g_array_index(openings, gint64, (openings->len - 1) / 2);
    grouping->opens_on_sundays = evenings > mornings;
}

static gint64 trading_day(const Grouping *grouping, gsize row)
{
    gint64 day = bars_day(grouping->bars, row);
    return day + (grouping->opens_on_sundays && weekday_of(day) == SUNDAY);
}

static gint64 period_of(gint64 size, gint64 day)
{
    return size < SIZE_OF_WEEK ? day_number(day * DAY / (size / DAY)) : bar_size_period(size, day);
}

/* The start of the row's new bar or, from a day up, a number for its period. Hours count from the
 * opening, so that a New York hour runs from 9:30. */
static gint64 key_of(const Grouping *grouping, gsize row)
{
    gint64 size = grouping->size;
    if (size >= DAY)
        return period_of(size, trading_day(grouping, row));
    gint64 since = time_of_day(grouping->bars, row) - grouping->opening;
    gint64 key = grouping->bars->time[row] - (since % size + size) % size;
    /* A clock change inside a long bar moves no bar's start. */
    const Clock *clock = &grouping->bars->clock;
    return key + (bars_local(grouping->bars, row) - grouping->bars->time[row]) -
           (clock_local(clock, key) - key);
}

static bool has_weekends(const Bars *bars)
{
    gsize saturdays = 0;
    for (gsize row = 0; row < bars->count; row++)
        saturdays += weekday_of(bars_day(bars, row)) == SATURDAY;
    return 14 * saturdays > bars->count;
}

/* Whether the last bar comes as late as that of the day or the week before did. */
static bool ends_its_day(const Bars *bars)
{
    gsize last = bars->count - 1;
    gint64 today = bars_day(bars, last) * DAY;
    gsize yesterday = bars_find_local(bars, today), week = bars_find_local(bars, today - 6 * DAY);
    return (yesterday > 0 && time_of_day(bars, yesterday - 1) <= time_of_day(bars, last) &&
            bars_day(bars, yesterday - 1) * DAY == today - DAY) ||
           (week > 0 && time_of_day(bars, week - 1) <= time_of_day(bars, last));
}

static bool is_last_over(const Grouping *grouping)
{
    const Bars *bars = grouping->bars;
    gsize last = bars->count - 1;
    gint64 size = grouping->size, own = grouping->own, day = bars_day(bars, last);
    if (size < DAY)
        return bars->time[last] + own >= key_of(grouping, last) + size || ends_its_day(bars);
    if (own < DAY && (day != trading_day(grouping, last) || !ends_its_day(bars)))
        return false;
    const Exchange *exchange = own <= DAY ? exchange_of(bars) : NULL;
    bool never_closes = !exchange && has_weekends(bars);
    gint64 next = (own >= SIZE_OF_WEEK ? bar_size_last_day(own, day) : day) + 1;
    while (own <= DAY && !never_closes &&
           (exchange ? !exchange_is_open(exchange, next) : weekday_of(next) >= SATURDAY))
        next++;
    return period_of(size, next) != period_of(size, day);
}

typedef enum {
    JOIN_FIRST,
    JOIN_HIGHEST,
    JOIN_LOWEST,
    JOIN_LAST,
    JOIN_SUM,
    JOIN_PRODUCT, /* of those that are not 0 */
} Join;

static Join join_of(const char *column)
{
    static const Join OF_PRICES[] = {JOIN_FIRST, JOIN_HIGHEST, JOIN_LOWEST, JOIN_LAST, JOIN_SUM};
    for (Column i = 0; i < STANDARD_COLUMNS; i++)
        if (g_str_equal(column, STANDARD_NAMES[i]))
            return OF_PRICES[i];
    if (g_str_equal(column, FLOW_DIVIDEND) || g_str_equal(column, FLOW_FUNDING) ||
        payouts_names_dividends(column))
        return JOIN_SUM;
    return payouts_names_splits(column) ? JOIN_PRODUCT : JOIN_LAST;
}

static double join(Join how, double so_far, double value)
{
    if (isnan(so_far) || isnan(value))
        return isnan(value) ? so_far : value;
    const double joined[] = {
        so_far, fmax(so_far, value), fmin(so_far, value),
        value,  so_far + value,      so_far * value != 0 ? so_far * value : so_far + value};
    return joined[how];
}

/* `scale` has a factor for each row, or is NULL. */
static void join_column(const Grouping *grouping, const char *name, const double *from,
                        const double *scale, double *to)
{
    Join how = join_of(name);
    bool is_price = how <= JOIN_LOWEST || g_str_equal(name, STANDARD_NAMES[COLUMN_CLOSE]);
    double factor = scale && g_str_equal(name, FLOW_DIVIDEND) ? 0 : 1;
    for (gsize bar = 0; bar + 1 < grouping->starts->len; bar++) {
        to[bar] = NAN;
        for (gsize row = start_of(grouping, bar); row < start_of(grouping, bar + 1); row++)
            to[bar] = join(how, to[bar], from[row] * (scale && is_price ? scale[row] : factor));
    }
}

/* Who held over a dividend inside a long bar cannot be told from that bar, so such dividends go
 * into the earlier prices. Returns the factor for each row, or NULL if there is no need. */
static double *fold_dividends(const Grouping *grouping, const double *close, const double *dividend)
{
    bool is_inside = false;
    for (gsize bar = 0; dividend && bar + 1 < grouping->starts->len; bar++)
        for (gsize row = start_of(grouping, bar) + 1; row < start_of(grouping, bar + 1); row++)
            is_inside |= dividend[row] != 0;
    gsize count = start_of(grouping, grouping->starts->len - 1);
    double *scale = is_inside ? g_new(double, count) : NULL, factor = 1;
    for (gsize row = count; scale && row-- > 0;) {
        scale[row] = factor;
        factor *=
            close[row] > 0 && dividend[row] > 0 ? close[row] / (close[row] + dividend[row]) : 1;
    }
    return scale;
}

/* The broker pays a bar's rate for the time up to the next bar's stamp. */
static void join_cash_rates(const Grouping *grouping, const double *from, Bars *joined)
{
    const Bars *bars = grouping->bars;
    double *to = flow_find(joined, FLOW_CASH_RATE);
    for (gsize bar = 0; bar + 1 < joined->count; bar++) {
        double sum = 0, span = 0;
        for (gsize row = bars_find(bars, joined->time[bar]);
             row + 1 < bars->count && bars->time[row] < joined->time[bar + 1]; row++) {
            sum += from[row] * (double)(bars->time[row + 1] - bars->time[row]);
            span += (double)(bars->time[row + 1] - bars->time[row]);
        }
        to[bar] = span > 0 ? sum / span : to[bar];
    }
}

/* A member with closes alone now opens at its first. Returns whether dividends were folded. */
static bool join_universe(const Grouping *grouping, Bars *joined)
{
    const Universe *from = grouping->bars->universe;
    GPtrArray *members = g_ptr_array_new_with_free_func(member_free);
    FOR_EACH_POINTER (const Member, member, from->members) {
        Member *copy = member_copy(member);
        copy->has_only_closes = false;
        g_ptr_array_add(members, copy);
    }
    Universe *to = joined->universe = universe_new(members, joined->count);
    for (const char *const *name = (const char *[]){"Close", "Open", "High", "Low", NULL}; *name;
         name++)
        universe_add_field(to, *name);
    for (guint i = 0; i < from->field_count && to->field_count < MOST_FIELDS; i++)
        if (!universe_series(to, from->fields[i], 0))
            universe_add_field(to, from->fields[i]);
    bool has_folded = false;
    for (gsize member = 0; member < members->len; member++) {
        g_autofree double *scale = fold_dividends(grouping, universe_closes(from, member),
                                                  universe_series(from, FLOW_DIVIDEND, member));
        has_folded |= scale != NULL;
        for (guint i = 0; i < to->field_count; i++)
            join_column(grouping, to->fields[i], universe_series(from, to->fields[i], member),
                        scale, to->values[i] + member * to->rows);
    }
    return has_folded;
}

static bool has_all_members(const Bars *joined, GError **error)
{
    FOR_EACH_POINTER (const Member, member, joined->universe->members) {
        gsize first, end;
        universe_life(joined->universe, member_index, &first, &end);
        if (end == 0)
            return error_set(error, ERROR_INPUT,
                             "%s has bars only in the last period, which is not over\n"
                             "leave it out of the universe",
                             member->symbol);
    }
    return true;
}

static Bars *join_bars(const Grouping *grouping, Warnings *warnings, GError **error)
{
    const Bars *bars = grouping->bars;
    g_autoptr(Bars) joined = bars_new();
    joined->clock = bars->clock;
    joined->clock.is_dated |= grouping->size >= DAY && bars->clock.zone;
    if (joined->clock.is_dated && joined->clock.zone == ZONE_UTC) { /* as dating_settle() has it */
        joined->clock.zone = NULL;
        joined->clock.is_dated = false;
    }
    for (guint i = STANDARD_COLUMNS; i < bars->column_count; i++)
        bars_add_column(joined, bars->names[i]);
    bars_reserve(joined, grouping->starts->len);
    joined->count = grouping->starts->len - 1;
    for (gsize bar = 0; bar < joined->count; bar++)
        joined->time[bar] = grouping->size < DAY
                                ? key_of(grouping, start_of(grouping, bar))
                                : trading_day(grouping, start_of(grouping, bar + 1) - 1) * DAY;
    g_autofree double *scale =
        fold_dividends(grouping, bars->columns[COLUMN_CLOSE], flow_find(bars, FLOW_DIVIDEND));
    for (guint i = 0; i < bars->column_count; i++)
        join_column(grouping, bars->names[i], bars->columns[i], scale, joined->columns[i]);
    if (flow_find(bars, FLOW_CASH_RATE))
        join_cash_rates(grouping, flow_find(bars, FLOW_CASH_RATE), joined);
    if (bars->universe ? join_universe(grouping, joined) : scale != NULL) {
        warnings_remove(warnings, "paid_dividends");
        warnings_add(
            warnings, "adjusted_prices",
            "dividends fall inside the %s bars, so the earlier prices are adjusted for them",
            SHORT(bar_size_describe(grouping->size)));
    }
    if (bars->universe && !has_all_members(joined, error))
        return NULL;
    if (bars->universe)
        weave_index(joined);
    return g_steal_pointer(&joined);
}

bool resample_can(gint64 own, gint64 size)
{
    return own == size || (own > 0 && size % own == 0 && (own <= DAY || own >= SIZE_OF_MONTH));
}

bool resample(Bars **bars, gint64 size, const char *name, Warnings *warnings, GError **error)
{
    g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(gsize));
    Grouping grouping = {*bars, bar_size_of(*bars), size, .starts = starts};
    if (grouping.own == size)
        return true;
    if (!resample_can(grouping.own, size))
        return error_set(error, ERROR_INPUT,
                         "%s has %s bars, which cannot be resampled to %s ones\ngive shorter bars, "
                         "or change " SETTING("bar"),
                         name, SHORT(bar_size_describe(grouping.own)),
                         SHORT(bar_size_describe(size)));
    if (grouping.own < DAY)
        find_hours(&grouping);
    gint64 latest = G_MININT64;
    for (gsize row = 0; row < (*bars)->count; row++) {
        gint64 key = key_of(&grouping, row);
        if (key > latest)
            g_array_append_val(starts, row);
        latest = MAX(latest, key);
    }
    if (is_last_over(&grouping))
        g_array_append_val(starts, (*bars)->count);
    if (starts->len < 3)
        return error_set(error, ERROR_INPUT,
                         "%s makes fewer than two whole %s bars\ngive a longer history", name,
                         SHORT(bar_size_describe(size)));
    Bars *joined = join_bars(&grouping, warnings, error);
    if (joined) {
        bars_free(*bars);
        *bars = joined;
    }
    return joined != NULL;
}
