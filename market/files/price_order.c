#include "market/files/price_order.h"

#include <math.h>

#include "market/files/profile.h"
#include "market/number.h"
#include "market/stamp.h"

#define ENOUGH_ROWS 20

static double value_at(const GPtrArray *sample, guint row, int column)
{
    double value;
    return number_parse_either(row_cell(sample->pdata[row], column), &value) ? value : NAN;
}

/* In how many rows the value in `column` is below the one in `other`. */
static guint count_below(const GPtrArray *sample, int column, int other)
{
    guint count = 0;
    for (guint row = 0; row < sample->len; row++)
        count += value_at(sample, row, column) < value_at(sample, row, other);
    return count;
}

/* The most rows in which any one of the `prices` lies outside `low` and `high`. */
static guint count_outside(const GPtrArray *sample, const int *prices, int high, int low)
{
    guint most = 0;
    for (int role = 0; role < PRICE_COLUMNS; role++) {
        guint count =
            count_below(sample, high, prices[role]) + count_below(sample, prices[role], low);
        most = MAX(most, count);
    }
    return most;
}

static double time_at(const GPtrArray *sample, guint row, int column)
{
    Stamp stamp;
    gint64 time;
    return stamp_is_valid(row_cell(sample->pdata[row], column), &stamp) &&
                   stamp_local_time(&stamp, &time)
               ? (double)time
               : value_at(sample, row, column);
}

/* How far each `open` lies from the `close` before it, in all. */
static double sum_gaps(const GPtrArray *sample, int time, int open, int close)
{
    int rises = 0;
    for (guint row = 1; row < sample->len; row++) {
        double step = time_at(sample, row, time) - time_at(sample, row - 1, time);
        rises += (step > 0) - (step < 0);
    }
    double sum = 0;
    for (guint row = 1; row < sample->len && rises != 0; row++)
        sum += fabs(value_at(sample, row - (rises < 0), open) -
                    value_at(sample, row - (rises > 0), close));
    return sum;
}

static void find_order(int *order, const int *usual, const GPtrArray *sample)
{
    for (int high = 0; high < PRICE_COLUMNS; high++)
        for (int low = 0; low < PRICE_COLUMNS; low++) {
            if (high == low || count_outside(sample, usual, usual[high], usual[low]) > 0)
                continue;
            order[COLUMN_HIGH] = usual[high];
            order[COLUMN_LOW] = usual[low];
            for (int i = 0, role = COLUMN_OPEN; i < PRICE_COLUMNS; i++)
                if (i != high && i != low) {
                    order[role] = usual[i];
                    role = COLUMN_CLOSE;
                }
        }
}

/* Kraken has an average price there, and the volume after it. */
static void skip_average(Row *names, const int *order, int volume, const GPtrArray *sample)
{
    int prices[PRICE_COLUMNS] = {volume, volume, volume, volume};
    if (volume == NO_COLUMN || !*row_cell(names, volume + 1) ||
        10 * count_outside(sample, prices, order[COLUMN_HIGH], order[COLUMN_LOW]) > sample->len ||
        profile_column(sample, volume).numbers == 0)
        return;
    row_set(names, volume, "VWAP");
    row_set(names, volume + 1, STANDARD_NAMES[COLUMN_VOLUME]);
}

bool price_order_settle(Header *header, Rows *rows)
{
    Roles roles = roles_find(header->row, &(Choices){0});
    if (roles.prices_named < PRICE_COLUMNS)
        return true;
    const int *usual = roles.columns;
    g_autoptr(GPtrArray) sample = profile_take_sample(header, rows, usual);
    int order[PRICE_COLUMNS] = {usual[0], usual[1], usual[2], usual[3]};
    if (5 * count_outside(sample, usual, usual[COLUMN_HIGH], usual[COLUMN_LOW]) > sample->len)
        find_order(order, usual, sample);
    if (2 * count_outside(sample, usual, order[COLUMN_HIGH], order[COLUMN_LOW]) > sample->len)
        return false;

    int time = role_is_time_name(header->row->cells[0]) ? 0 : 1;
    int open = order[COLUMN_OPEN], close = order[COLUMN_CLOSE];
    if (sample->len >= ENOUGH_ROWS &&
        1.5 * sum_gaps(sample, time, close, open) < sum_gaps(sample, time, open, close)) {
        order[COLUMN_OPEN] = close;
        order[COLUMN_CLOSE] = open;
    }
    for (int role = 0; role < PRICE_COLUMNS; role++)
        row_set(header->row, order[role], STANDARD_NAMES[role]);
    skip_average(header->row, order, usual[COLUMN_VOLUME], sample);
    return true;
}

/* A high is never below the open or the close, and unlike a band, is at times one of them. */
static bool is_edge(const GPtrArray *sample, const int *columns, int column, double sign)
{
    bool touches = false, stands_apart = false;
    for (guint row = 0; row < sample->len; row++) {
        double beyond = sign * value_at(sample, row, column) -
                        fmax(sign * value_at(sample, row, columns[COLUMN_OPEN]),
                             sign * value_at(sample, row, columns[COLUMN_CLOSE]));
        if (!(beyond >= 0))
            return false;
        touches |= beyond == 0;
        stands_apart |= beyond > 0;
    }
    return touches && stands_apart;
}

bool price_order_find_range(Roles *roles, const Header *header, Rows *rows)
{
    int *columns = roles->columns, highs = 0, lows = 0, high = NO_COLUMN, low = NO_COLUMN;
    if (columns[COLUMN_OPEN] == NO_COLUMN || columns[COLUMN_CLOSE] == NO_COLUMN ||
        columns[COLUMN_HIGH] != NO_COLUMN || columns[COLUMN_LOW] != NO_COLUMN)
        return false;
    g_autoptr(GPtrArray) sample = profile_take_sample(header, rows, columns);
    for (int i = 0; i < (int)header->row->count; i++) {
        if (is_edge(sample, columns, i, 1) && ++highs)
            high = i;
        if (is_edge(sample, columns, i, -1) && ++lows)
            low = i;
    }
    if (highs != 1 || lows != 1 || sample->len < ENOUGH_ROWS)
        return false;
    columns[COLUMN_HIGH] = high;
    columns[COLUMN_LOW] = low;
    return true;
}
