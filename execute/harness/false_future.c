#include "execute/harness/false_future.h"

#include "execute/harness/false_universe.h"
#include <math.h>
#include <string.h>

#define MOST_DECIMALS 8

/* The first bar of a boom or a crash, as the log of a ratio, and how many bars it goes on for. */
#define SMALLEST_SHOCK 0.05
#define LARGEST_SHOCK 0.5
#define SHOCK_BARS 64

#define SHOCK_VOLUME 10

static bool ends_with(const Bars *given, gsize count, const Bars *tested, gsize bar, Column column)
{
    return count > 0 && given->columns[column][count - 1] == tested->columns[column][bar];
}

/* pandas labels a resampled bar by its start or, for weeks and months, by its last day. */
gsize false_future_start(const Bars *given, const Bars *tested, gsize bar)
{
    gint64 label = MIN(tested->time[bar], G_MAXINT64 - NANOSECONDS_PER_DAY);
    gsize itself = bars_find(given, label + 1);
    bool is_same_bar = true;
    for (Column column = 0; column < COLUMN_VOLUME; column++)
        is_same_bar &= ends_with(given, itself, tested, bar, column);

    const gsize others[] = {
        bar + 1 < tested->count ? bars_find(given, tested->time[bar + 1]) : given->count,
        bars_find(given, label + NANOSECONDS_PER_DAY),
    };
    for (gsize i = 0; i < G_N_ELEMENTS(others) && !is_same_bar; i++)
        if (ends_with(given, others[i], tested, bar, COLUMN_CLOSE))
            return others[i];
    return itself;
}

/* backtesting.py works out data.pip from the median decimals of all the closes, so a false future
 * keeps to those. Returns the ticks in a point, or 0 if prices are not rounded. */
static double tick_scale(const Bars *bars)
{
    for (int decimals = 0; decimals <= MOST_DECIMALS; decimals++) {
        double scale = pow(10, decimals);
        gsize whole = 0;
        for (gsize i = 0; i < bars->count; i++) {
            double price = bars->columns[COLUMN_CLOSE][i];
            whole += round(price * scale) / scale == price;
        }
        if (2 * whole > bars->count)
            return scale;
    }
    return 0;
}

static double to_tick(double price, double scale)
{
    return scale > 0 ? fmax(round(price * scale), 1) / scale : price;
}

/* A last digit of 0 would count as a decimal less. */
static double flat_price(double pivot, double scale)
{
    double ticks = round(pivot * scale);
    return scale > 10 ? (ticks + (fmod(ticks, 10) == 0)) / scale : pivot;
}

/* Twice the largest real move. */
static double shock_size(const Bars *bars)
{
    const double *close = bars->columns[COLUMN_CLOSE];
    double ratio = 1;
    for (gsize i = 1; i < bars->count; i++)
        ratio = fmax(ratio, fmax(close[i] / close[i - 1], close[i - 1] / close[i]));
    return CLAMP(2 * log(ratio), SMALLEST_SHOCK, LARGEST_SHOCK);
}

/* Half of a bar's share of the `shock` is a gap at its open. */
static void mirror_prices(Bars *bars, gsize count, double shock, double scale)
{
    double **price = bars->columns, pivot = price[COLUMN_CLOSE][count - 1];
    double at_open = 1, at_close = 1;
    for (gsize i = count; i < bars->count; i++) {
        double step = (double)(i - count + 1), image[COLUMN_VOLUME];
        at_open = step <= SHOCK_BARS ? exp(shock * sqrt(step - 0.75)) : at_close;
        at_close = step <= SHOCK_BARS ? exp(shock * sqrt(step)) : at_close;
        for (Column column = 0; column < COLUMN_VOLUME; column++)
            image[column] = price[column][i] > 0 ? pivot * pivot / price[column][i] : pivot;
        price[COLUMN_OPEN][i] = to_tick(image[COLUMN_OPEN] * at_open, scale);
        price[COLUMN_HIGH][i] = to_tick(image[COLUMN_LOW] * fmax(at_open, at_close), scale);
        price[COLUMN_LOW][i] = to_tick(image[COLUMN_HIGH] * fmin(at_open, at_close), scale);
        price[COLUMN_CLOSE][i] = to_tick(image[COLUMN_CLOSE] * at_close, scale);
    }
}

static void flatten_prices(Bars *bars, gsize count, double scale)
{
    double price = flat_price(bars->columns[COLUMN_CLOSE][count - 1], scale);
    for (Column column = 0; column < COLUMN_VOLUME; column++)
        for (gsize i = count; i < bars->count; i++)
            bars->columns[column][i] = price;
}

/* Volume and the other columns repeat their past, backwards. */
static void repeat_others(Bars *bars, gsize count, double volume_factor)
{
    for (guint column = COLUMN_VOLUME; column < bars->column_count; column++)
        for (gsize i = count; i < bars->count; i++)
            bars->columns[column][i] = bars->columns[column][count - 1 - i % count] *
                                       (column == COLUMN_VOLUME ? volume_factor : 1);
}

Bars *false_future_make(const Bars *bars, gsize count, Future future)
{
    Bars *copy = bars_new();
    for (guint column = STANDARD_COLUMNS; column < bars->column_count; column++)
        bars_add_column(copy, bars->names[column]);
    bars_reserve(copy, bars->count);
    copy->count = bars->count;
    copy->clock = bars->clock;
    memcpy(copy->time, bars->time, bars->count * sizeof(gint64));
    for (guint column = 0; column < bars->column_count; column++)
        memcpy(copy->columns[column], bars->columns[column], bars->count * sizeof(double));

    int side = (future == FUTURE_BOOM) - (future == FUTURE_CRASH);
    if (future == FUTURE_FLAT)
        flatten_prices(copy, count, tick_scale(bars));
    else
        mirror_prices(copy, count, side ? side * shock_size(bars) : 0, tick_scale(bars));
    repeat_others(copy, count, pow(SHOCK_VOLUME, side));
    copy->universe = bars->universe ? false_universe_make(bars->universe, count, future) : NULL;
    return copy;
}
