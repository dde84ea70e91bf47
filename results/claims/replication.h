/* Puts a source's claims beside what rbi measures. docs/reference/checks.md gives the rules. */
#pragma once

#include "results/claims/stretch.h"

typedef struct {
    const json_t *claims, *period; /* as the spec has them; either may be NULL */
    const char *published;         /* may be NULL */
    gint64 whole_from;             /* when the last of its named instruments and series starts */
    bool is_revised;
    bool is_invalid;        /* the backtest failed a check */
    const json_t *notes;    /* what else to say of the comparison */
    const char *departures; /* such as "on a stand-in for SPY, ", or "" */
} Claimed;

/* A figure agrees within `points` of its own unit, or within `share` of the claim if that is more.
 */
typedef struct {
    const char *metric;
    double points, share;
    bool is_total;
} Tolerance;

/* The last row has a NULL metric, and is for all others. */
extern const Tolerance TOLERANCES[];

/* Whether there is anything to compare, and whether the second of the two backtests would show. */
bool replication_is_wanted(const Claimed *claimed);
bool replication_has_later_bars(const Claimed *claimed, const Bars *bars);

/* `own` paid the source's costs, and `real` the market's or the user's. Free with
 * replication_free(). */
Replication *replication_of(const Claimed *claimed, const Tested *own, const Tested *real);
