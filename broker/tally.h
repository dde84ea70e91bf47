/* What a broker counts beside its trades. */
#pragma once

#include <stddef.h>

/* Where backtesting.py's rules give a wrong result, and are not followed. Only the harness can see
 * those from CORRECT_EXCLUSIVE_ORDERS on. In their order, the library:
 *
 * - skips a stop-loss on the bar where a limit or stop order enters, and
 * - a take-profit there;
 * - can fill a stop order inside a gap, and
 * - a stop-limit order at a price from before its stop;
 * - fills in the order of its queue, and not of time;
 * - sizes an order by the bar's close, which is still to come, with an order's fee on each unit;
 * - drops an order that the cash does not quite cover;
 * - charges the entry's fee again with each part that is closed;
 * - counts the return from after a fill on the first bar;
 * - leaves some trades open when the account is wiped out;
 * - ends by going through the last bar again, and closes at its open;
 * - cancels only every other waiting order for an exclusive one;
 * - gives TrailingStrategy the ranges of later bars;
 * - shows a fractional strategy prices 1e-8 of the real ones;
 * - fills at prices that a strategy wrote into self.data. */
typedef enum {
    CORRECT_ENTRY_BAR_STOP,
    CORRECT_ENTRY_BAR_TARGET,
    CORRECT_UNTRADED_PRICE,
    CORRECT_STOP_LIMIT,
    CORRECT_OPEN_FIRST,
    CORRECT_SIZING,
    CORRECT_TRIMMED,
    CORRECT_PARTIAL_CLOSE_FEE,
    CORRECT_STARTING_EQUITY,
    CORRECT_RUIN,
    CORRECT_FINAL_CLOSE,
    CORRECT_EXCLUSIVE_ORDERS,
    CORRECT_TRAILING_STOP,
    CORRECT_FRACTIONAL_UNITS,
    CORRECT_CHANGED_PRICES,
    CORRECTIONS,
} Correction;

typedef struct {
    const char *kind, *message;
} CorrectionText;

extern const CorrectionText CORRECTION_TEXTS[CORRECTIONS];

typedef struct {
    size_t count, first_bar;
} Departures;

/* Of orders to buy or sell, and of targets that needed a trade. */
typedef struct {
    size_t placed, filled, trimmed;
    size_t cancelled; /* for lack of cash */
    size_t lost;      /* those of them that asked for more than "whatever cash is left" */
    double leverage;  /* the most that one of those needed; 0 if none would have helped */
} OrderCounts;

/* Money. The last two were received, and the others paid. */
typedef struct {
    double commission, spread, slippage, borrow, funding, interest, dividends;
} CostTotals;

typedef struct {
    OrderCounts orders;
    CostTotals costs;
    double equity_before_costs; /* had each cost stayed in the account, and grown with it */
    Departures corrections[CORRECTIONS];
} Tally;

static inline void tally_correct(Tally *tally, Correction correction, size_t bar)
{
    Departures *departures = &tally->corrections[correction];
    if (departures->count++ == 0)
        departures->first_bar = bar;
}
