/* What a broker is given: prices, costs and the account's rules. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* docs/reference/orders.md says what each means. */
typedef struct {
    double commission, fee_per_unit, fee_per_order;
    double spread, spread_points, slippage, slippage_points;
    double multiplier;
    double steps_per_unit; /* 1 where only whole units trade */
    bool is_future;        /* it ties up no cash, and a short borrows nothing */
} Costs;

/* Each array has a value for every bar of the market. */
typedef struct {
    const double *open, *high, *low, *close; /* NaN where it has no bar */
    const double *dividend, *funding;        /* as in market/flow_columns.h; either may be NULL */
    Costs costs;
    /* The rest is for a portfolio. */
    bool has_only_closes, closes_early; /* as in market/universe.h */
    size_t ends_at;                     /* its last bar if it has ended, or 0 */
    double margin;                      /* in place of that of the terms, unless it is 0 */
} Instrument;

typedef struct {
    size_t count;
    const int64_t *time;     /* in nanoseconds */
    const double *cash_rate; /* in place of that of the terms; may be NULL */
    const Instrument *instruments;
    size_t instrument_count;
    int64_t bar_length; /* of a portfolio's intraday bars, which may start at different minutes */
} Market;

typedef struct {
    double cash, margin, cash_rate, borrow_rate;
    bool trade_on_close, hedging, exclusive_orders, finalize_trades;

    /* A script's own commission, in place of the instruments'; may be NULL. */
    double (*commission)(void *user, double size, double price);
    bool (*is_late)(void *user); /* once it says so, nothing more fills; may be NULL */
    void *user;
} Terms;

#define FRACTIONAL_UNIT 1e-8 /* the least that trades under "fractional", unless a script says */

/* The settings of a backtest on one instrument, as they are collected. */
typedef struct {
    Terms terms;
    Costs costs;
    bool is_fractional, is_fx, has_carry;
    double fractional_unit;
} BrokerSetup;

BrokerSetup broker_setup_new(void);

/* These take a setting by its name in a result, and pass over one that is not the broker's. */
void broker_setup_set_number(BrokerSetup *setup, const char *name, double value);
void broker_setup_set_text(BrokerSetup *setup, const char *name, const char *value);

/* Call it last. Returns what is wrong with the settings, as a static sentence, or NULL. */
const char *broker_setup_finish(BrokerSetup *setup);

/* The fraction of a year from the bar before `bar` to it: actual days over 365. */
static inline double market_years_to(const Market *market, size_t bar)
{
    return (double)((uint64_t)market->time[bar] - (uint64_t)market->time[bar - 1]) /
           (365 * 86400 * 1e9);
}

/* What 1 in cash earns over that time. */
static inline double market_interest_to(const Market *market, const Terms *terms, size_t bar)
{
    return (market->cash_rate ? market->cash_rate[bar - 1] : terms->cash_rate) *
           market_years_to(market, bar);
}
