/* Seeded universes, and portfolios that the real broker trades on them. */
#pragma once

#include "broker/broker.h"
#include "broker/portfolio.h"
#include "tests/results/simulation.h"

#define MONTH 21
#define YEAR 252

/* `closes` has a series for each member in turn. A bar opens at the close of the one just before
 * it, or else at its own. The bars are the equally weighted index. */
static inline Bars *universe_of(const double *closes, gsize members, gsize rows)
{
    Universe *universe = universe_new(g_ptr_array_new_with_free_func(member_free), rows);
    for (gsize i = 0; i < members; i++) {
        Member *member = member_from_json(NULL);
        member->symbol = g_strdup_printf("S%zu", i);
        member->has_ended = isnan(closes[(i + 1) * rows - 1]);
        g_ptr_array_add(universe->members, member);
    }
    memcpy(universe_add_field(universe, "Close"), closes, members * rows * sizeof(double));
    double *opens = universe_add_field(universe, "Open");
    g_autofree double *index = g_new0(double, rows), *listed = g_new0(double, rows);
    for (gsize i = 0; i < members; i++) {
        double last = NAN;
        for (gsize row = 0; row < rows; row++) {
            double close = closes[i * rows + row];
            opens[i * rows + row] =
                row == 0 || isnan(close + closes[i * rows + row - 1]) ? close : last;
            index[row] += isnan(close + last) ? 0 : close / last - 1;
            listed[row] += !isnan(close + last);
            last = isnan(close) ? last : close;
        }
    }
    for (gsize row = 0; row < rows; row++)
        index[row] = row ? index[row - 1] * (1 + index[row] / MAX(listed[row], 1)) : 100;
    Bars *bars = bars_of(index, rows);
    bars->universe = universe;
    return bars;
}

/* Members move with one factor, by betas from 0.5 to 1.5, and on their own by 0.5 to 2.5 of its
 * deviations. The last is highest in both. Edges are in a member's own deviations. */
typedef struct {
    Walk factor;        /* each member's own moves are as wild */
    bool is_ragged;     /* a third list late, a third end early, and one bar in 50 is missing */
    bool drifts_alike;  /* rather than by its beta */
    double trend;       /* each has a drift whose sign flips once in two years, on average */
    double reversion;   /* this share of its own last move comes back */
    double pull;        /* this share of all its own moves comes back on each bar */
    double first_alpha; /* the steady drift of the first three */
} World;

static inline Bars *simulate_universe(World world, gsize members, gsize rows, guint64 seed)
{
    g_autoptr(Bars) factor = simulate_market(world.factor, rows, seed);
    const double *level = factor->columns[COLUMN_CLOSE];
    g_autofree double *closes = g_new(double, members *rows);
    Random random = {~seed};
    for (gsize i = 0; i < members; i++) {
        double rank = (double)i / (double)(members - 1), beta = world.pull ? 1 : 0.5 + rank;
        double drift = world.drifts_alike ? VOLATILITY * world.factor.drift * (1 - beta) : 0;
        gsize edge = world.is_ragged ? random_below(&random, rows / 2) : 0;
        gsize first = i % 3 == 2 ? edge : 0, end = rows - (i % 3 == 1 && i > 1 ? edge : 0);
        double price = 100, variance = 1, own = 0, away = 0;
        double trend = random_fraction(&random) < 0.5 ? world.trend : -world.trend;
        for (gsize row = 0; row < rows; row++) {
            trend = random_fraction(&random) < 0.5 / YEAR ? -trend : trend;
            own = next_shock(world.factor.is_wild, &variance, &random) - world.reversion * own -
                  world.pull * away;
            away += own;
            double alpha = trend + (i < 3 ? world.first_alpha : 0);
            price *= fmax(1 + drift + beta * (level[row] / level[MAX(row, 1) - 1] - 1) +
                              VOLATILITY * (0.5 + 2 * rank) * (own + alpha),
                          0.05);
            bool is_missing = world.is_ragged && random_fraction(&random) < 0.02 && row + 1 < end;
            closes[i * rows + row] = row < first || row >= end || is_missing ? NAN : price;
        }
    }
    return universe_of(closes, members, rows);
}

/* Takes `allocation`. The account may borrow, for nothing. */
static inline Ledger trade_weights(const Bars *bars, Allocation *allocation, double commission,
                                   bool on_close)
{
    const Universe *universe = bars->universe;
    g_autofree Instrument *instruments = g_new(Instrument, allocation->instruments);
    for (gsize i = 0; i < allocation->instruments; i++) {
        gsize first, end;
        universe_life(universe, i, &first, &end);
        const Member *member = universe_member(universe, i);
        instruments[i] = (Instrument){.open = universe_series(universe, "Open", i),
                                      .close = universe_closes(universe, i),
                                      .costs = {commission, .multiplier = 1},
                                      .has_only_closes = member->has_only_closes,
                                      .ends_at = member->has_ended ? end - 1 : 0};
    }
    Ledger ledger = {.equity = g_new0(double, bars->count), .allocation = allocation};
    Broker *broker = broker_new(&(Market){bars->count, bars->time, NULL, instruments,
                                          .instrument_count = allocation->instruments},
                                &(Terms){CASH, 0.25, .trade_on_close = on_close}, ledger.equity);
    g_autoptr(GArray) held = NULL;
    portfolio_trade(broker, &ledger, &held, &(double){0});
    broker_free(broker);
    return ledger;
}

/* Sets the weights, which start as zeros, from the bars up to `bar`. */
typedef void Weigh(const Universe *universe, gsize bar, double *weights);

typedef struct {
    Weigh *weigh;
    gsize first, every; /* bars */
} Rule;

static inline Ledger trade_rule(const Bars *bars, Rule rule, double commission)
{
    gsize count = (bars->count - 1 - rule.first) / rule.every + 1;
    Allocation *allocation = allocation_new(count, universe_count(bars->universe), bars->count);
    for (gsize i = 0; i < count; i++) {
        allocation->bars[i] = (ptrdiff_t)(rule.first + i * rule.every);
        rule.weigh(bars->universe, rule.first + i * rule.every, allocation_row(allocation, i));
    }
    return trade_weights(bars, allocation, commission, false);
}

/* The last close of the past week, or NaN. */
static inline double price_on(const Universe *universe, gsize member, gsize bar)
{
    const double *close = universe_closes(universe, member);
    gsize at = bar;
    while (at > 0 && at + 5 > bar && isnan(close[at]))
        at--;
    return close[at];
}

static inline double change_over(const Universe *universe, gsize member, gsize bar, gsize bars)
{
    return price_on(universe, member, bar) / price_on(universe, member, bar - bars) - 1;
}

/* Adds `weight` to each of the `count` whose change over `bars`, times `sign`, is highest. */
static inline void add_to_top(const Universe *universe, gsize bar, gsize bars, double sign,
                              gsize count, double weight, double *weights)
{
    g_autoptr(Series) changes = series_new();
    for (gsize i = 0; i < universe_count(universe); i++)
        if (!isnan(change_over(universe, i, bar, bars)))
            series_add(changes, sign * change_over(universe, i, bar, bars));
    double cut = series_quantile(changes, fmax(1 - ((double)count - 0.5) / (changes->len - 1), 0));
    for (gsize i = 0; i < universe_count(universe); i++)
        weights[i] += sign * change_over(universe, i, bar, bars) > cut ? weight : 0;
}

static inline void rotation(const Universe *universe, gsize bar, double *weights)
{
    add_to_top(universe, bar, YEAR, 1, 3, 1.0 / 3, weights);
}

static inline void daily_reversal(const Universe *universe, gsize bar, double *weights)
{
    add_to_top(universe, bar, 1, -1, 4, 0.25, weights);
    add_to_top(universe, bar, 1, 1, 4, -0.25, weights);
}
