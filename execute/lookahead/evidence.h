/* Runs a strategy with its future hidden, and gathers the evidence of look-ahead. */
#pragma once

#include "base/warnings.h"
#include "execute/harness/variation.h"

#define NO_BAR G_MAXSIZE

typedef struct {
    BacktestJob job;
    const Backtest *full;
    const Bars *tested;
    Bars *unscaled;       /* a script's own bars at the prices that they were made from, or NULL */
    gsize conclusive;     /* how many cuts could be compared with the full run */
    gsize changed_bar;    /* the earliest on which a false future changed an order, or NO_BAR */
    gsize read_bar;       /* one on which next() read a value that later bars change, or NO_BAR */
    char *series;         /* the name of one that uses later bars, or NULL */
    guint64 changed_rows; /* a bit for each series of the full run that some cut changed */
    bool minds_the_end;   /* an order changed where the bars were cut off */
} Evidence;

/* How one cut differs from the full run, up to its last real bar. */
typedef struct {
    bool is_conclusive; /* else the script failed, or made other bars */
    gsize changed_bar;  /* the first whose orders differ, or NO_BAR */
    guint64 changed_rows;
} Finding;

/* `full` is the result of `job`, with DETAIL_ALL. Free with evidence_clear(). */
Evidence evidence_start(const BacktestJob *job, const Backtest *full);
void evidence_clear(Evidence *evidence);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Evidence, evidence_clear)

/* The tested bars at the given prices, as far as those are known. */
static inline const Bars *evidence_real(const Evidence *evidence)
{
    return evidence->unscaled ?: evidence->tested;
}

/* The variation in which `bar`, of the tested bars, is the last that is real. */
Variation evidence_cut(const Evidence *evidence, gsize bar, Future future);

/* `other` is the result of `cut`, or NULL. An order that a false future changes is evidence. One
 * that changes where the bars end is not: the strategy may know the calendar, or be winding down.
 */
Finding evidence_compare(Evidence *evidence, const Variation *cut, const Backtest *other);

/* Runs and compares each of the cuts. Returns as many findings, to free with g_free(); or NULL if
 * the sandbox fails. */
Finding *evidence_run(Evidence *evidence, const Variation *cuts, gsize count, GError **error);

static inline bool evidence_is_found(const Evidence *evidence)
{
    return evidence->changed_bar != NO_BAR || evidence->read_bar != NO_BAR;
}

/* Returns "pass", "fail" or "skipped", and gives the reason as a warning. Returns NULL only if the
 * sandbox fails. */
const char *evidence_conclude(const Evidence *evidence, Warnings *warnings, GError **error);

/* Equal but for rounding; NaN equals NaN. */
bool is_same_value(double a, double b);
