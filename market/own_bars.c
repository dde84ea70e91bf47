#include "market/own_bars.h"

#include <math.h>

#include "market/adjust.h"
#include "market/cell.h"

#define ROUNDING 1e-12

/* A guess at how the script's prices follow from the given ones. */
typedef struct {
    const Bars *given, *own;
    double scale;
    const double *adjusted; /* the close that takes the place of the scale, or NULL */
} Guess;

static bool is_made_of(const Guess *guess, gsize bar, gsize row, Column column)
{
    double *const *given = guess->given->columns;
    double price = guess->own->columns[column][bar];
    double scale = guess->adjusted ? guess->adjusted[row] / given[COLUMN_CLOSE][row] : guess->scale;
    return fabs(given[column][row] * scale - price) <= (scale == 1 ? 0 : fabs(price) * ROUNDING);
}

/* Returns the first row from `row` on with the bar's price, which it puts in `real`; or the count.
 */
static gsize find_price(const Guess *guess, gsize row, gsize bar, Column column, Bars *real)
{
    while (row < guess->given->count && !is_made_of(guess, bar, row, column))
        row++;
    if (row < guess->given->count)
        real->columns[column][bar] = guess->given->columns[column][row];
    return row;
}

/* A gap is filled with the bar before it, or with that bar's close. */
static bool fill_gap(const Bars *own, gsize bar, Bars *real)
{
    bool repeats = bar > 0, is_flat = bar > 0;
    for (Column column = 0; bar > 0 && column < COLUMN_VOLUME; column++) {
        repeats &= own->columns[column][bar] == own->columns[column][bar - 1];
        is_flat &= own->columns[column][bar] == own->columns[COLUMN_CLOSE][bar - 1];
    }
    for (Column column = 0; (repeats || is_flat) && column < COLUMN_VOLUME; column++)
        real->columns[column][bar] = real->columns[repeats ? column : COLUMN_CLOSE][bar - 1];
    return repeats || is_flat;
}

/* Resampling and dropping rows give each bar a stretch of the given ones to itself, which starts
 * with its open, holds its high and low, and ends with its close. */
static bool fits(const Guess *guess, Bars *real)
{
    for (gsize bar = 0, row = 0; bar < real->count; bar++) {
        if (fill_gap(guess->own, bar, real))
            continue;
        gsize open = find_price(guess, row, bar, COLUMN_OPEN, real);
        gsize high = find_price(guess, open, bar, COLUMN_HIGH, real);
        gsize low = find_price(guess, open, bar, COLUMN_LOW, real);
        row = find_price(guess, MAX(high, low), bar, COLUMN_CLOSE, real) + 1;
        if (row > guess->given->count)
            return false;
    }
    return true;
}

static double scale_at(const Bars *given, gsize row, const Bars *own, Column column)
{
    return row < given->count ? own->columns[column][0] / given->columns[column][row] : NAN;
}

Bars *own_bars_as_given(const Bars *given, const Bars *own)
{
    g_autoptr(Bars) real = bars_new();
    real->clock = own->clock;
    if (!bars_append_rows(real, own, 0, own->count))
        return NULL;

    /* pandas labels a resampled bar by its start or, for weeks and months, by its last day. */
    gint64 label = MIN(own->time[0], G_MAXINT64 - NANOSECONDS_PER_DAY);
    const double scales[] = {
        1,
        scale_at(given, bars_find(given, label), own, COLUMN_OPEN),
        scale_at(given, bars_find(given, label + NANOSECONDS_PER_DAY) - 1, own, COLUMN_CLOSE),
        scale_at(given, 0, own, COLUMN_OPEN),
    };
    for (gsize i = 0; i < G_N_ELEMENTS(scales); i++)
        if (isnormal(scales[i]) && scales[i] > 0 &&
            fits(&(Guess){given, own, scales[i], NULL}, real))
            return g_steal_pointer(&real);
    for (guint column = STANDARD_COLUMNS; column < given->column_count; column++) {
        g_autofree char *key = cell_key(given->names[column]);
        if (adjust_is_adjusted_close(key))
            return fits(&(Guess){given, own, 1, given->columns[column]}, real)
                       ? g_steal_pointer(&real)
                       : NULL;
    }
    return NULL;
}
