/* Clears bars of look-ahead without a fork for each. A chain is one sealed child that runs many
 * cuts with a flat future, or for a portfolio none, under the limits of a single backtest.
 *
 * A script can keep what it likes from cut to cut, but none of that tells it the future:
 *   - The cuts come in the order of time, and each is sent once the last has been answered.
 *   - Only a flat future is used. The others mirror the real one, and could be turned back.
 *   - The bars are taken at even steps. The order of priority would show which precede a large
 * move. What it keeps can still change its orders. So a chain can clear a bar, and never accuse
 * one. */
#pragma once

#include "execute/lookahead/evidence.h"
#include "execute/lookahead/priority.h"

/* Rounds of fresh processes grow to about this long, which keeps all cores busy and ends close to
 * the time limit. */
#define FIRST_ROUND 8
#define ROUND_SECONDS 2.0

/* Chains may take this share of the time. The rest is for what they leave to fresh processes. */
#define CHAINS_SHARE 0.75

typedef enum {
    CHAINED_NOT_CLEARED, /* not run, failed, or with other orders: it needs a fresh process */
    CHAINED_SAME_ORDERS, /* but a series changed */
    CHAINED_SAME,
} Chained;

/* Sets `chained`, which has a value for each tested bar, for the bars of `ranked`. It gives up once
 * it is too slow to clear them all in `seconds`, or clears too few. It does nothing on the
 * reference engine, or if other machines run the backtests. Fails only if the sandbox does. */
bool quick_pass_run(const Evidence *evidence, const GArray *ranked, double seconds,
                    Chained *chained, GError **error);
