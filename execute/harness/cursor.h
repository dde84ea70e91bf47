/* Reads the numbers of a reply, none of which can be trusted. */
#pragma once

#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "base/error.h"
#include "broker/trade.h"

/* Leaves room for the metrics' sums and products to stay finite. */
#define LARGEST_AMOUNT 1e100

typedef struct {
    const char *at, *end;
} Cursor;

static inline bool take(Cursor *cursor, void *into, gsize size)
{
    if ((gsize)(cursor->end - cursor->at) < size)
        return false;
    memcpy(into, cursor->at, size);
    cursor->at += size;
    return true;
}

/* How many things of this size are left. */
static inline gsize cursor_room(const Cursor *cursor, gsize size)
{
    return (gsize)(cursor->end - cursor->at) / size;
}

static inline bool is_index(double value, gsize count)
{
    return value >= 0 && value < (double)count && value == floor(value);
}

static inline bool is_amount(double value)
{
    return fabs(value) <= LARGEST_AMOUNT; /* false for NaN */
}

static inline bool is_sound_trade(const Trade *trade)
{
    return is_amount(trade_point_value(trade)) && trade->size != 0 &&
           is_amount(trade->entry_price) && is_amount(trade->exit_price) &&
           is_amount(trade->commission) && is_amount(trade->carry);
}

/* Sets the error for a reply that no honest strategy makes, and returns false. */
static inline bool reply_is_malformed(const char *what, GError **error)
{
    return error_set(error, ERROR_STRATEGY,
                     "the strategy's result is not valid: %s\nnothing was stored; check that the "
                     "code does not change backtesting.py's internals",
                     what);
}
