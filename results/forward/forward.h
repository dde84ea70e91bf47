/* The forward record: what a strategy did after the last bar that was known at its approval.
 * web/api/schemas.txt gives the JSON. Times are those of bars, in nanoseconds. The caller frees
 * the JSON that these return. */
#pragma once

#include "broker/ledger.h"

typedef struct {
    const Bars *bars;
    const Ledger *ledger; /* with nothing closed by force */
    gint64 since;         /* the last bar that was known */
    gint64 approved;
    gint64 added; /* the last bar that there was when the schedule was added */

    const double *backtest; /* its equity, from the end of the warm-up to `since` */
    gsize backtest_count;
} Forward;

/* The bar at whose close the record starts. */
gsize forward_start(const Forward *forward);

/* Returns all of the record that the ledger tells: not the position, orders, signals or changes. */
json_t *forward_record(const Forward *forward);

/* Returns an entry for each fall from a peak that went deeper than the backtest's worst:
 * [{"peak": TIME, "time": TIME, "drawdown_pct", "backtest_pct", "summary"}...], oldest first. */
json_t *forward_deep_drawdowns(const Forward *forward);
