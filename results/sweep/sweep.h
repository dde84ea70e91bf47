/* A sweep: many parameter sets, picked on earlier bars and judged on later ones.
 *
 * As it is stored and printed, with null for a number that has no value:
 *
 *   {"number": 1, "based_on": RESULT, "created": TIME, "code_sha256": HEX, "strategy": NAME,
 *    "data": SPEC, "data_sha256": HEX, "earlier_trials": 0,
 *    "params": {those of the result that it started from}, "settings": {...},
 *    "axes": [{"name": "fast", "values": [5, 10, 15]}, ...],
 *    "points": [{"params": {"fast": 5, "slow": 20}, "status": "done|no_trades|failed",
 *                "error": "only if it failed; then the next three are absent",
 *                "earlier": FIGURES, "later": FIGURES, "whole": FIGURES}, ...],
 *    "split": TIME,
 *    "chosen": {"point": 4, "params": {...}, "result": 2},
 *    "holdout": STRETCH,
 *    "walk_forward": {the keys of STRETCH, "luck": {as results/luck/luck.h},
 *                     "folds": [{"start": TIME, "end": TIME, "point": 4, "params": {...},
 *                                "earlier": FIGURES, "later": FIGURES}, ...]},
 *    "trials": 24, "sweeps": 1, "trials_counted": {as pipeline/backtest/trials.h},
 *    "deflated_sharpe": {"probability": 0.41, "sharpe": 0.9, "best_by_chance": 1.0,
 *                        "variance": 0.17, "observed_variance": 0.21},
 *    "verdict": {as in a result}}
 *
 *   FIGURES  {"sharpe": 0.9, "return_pct": 12.5, "max_drawdown_pct": -8.1, "trades": 40}
 *   STRETCH  {"start": TIME, "end": TIME, "metrics": {...}, "buy_hold": {...}}, as in a result
 *
 * The last axis varies fastest in "points", and "point" is an index into them. "earlier" is before
 * "split" and "later" from it on; in a fold they are before its start, and within it. The chosen
 * point has the best earlier Sharpe ratio, and "result" is the number of its full result, once it
 * has one. If no point can be chosen, "chosen", "holdout", "walk_forward" and "deflated_sharpe" are
 * null. A fold with no point to pick has only "start", "end" and a null "point", and holds cash.
 * "trials" and "sweeps" count what the account has tried, this sweep included. "earlier_trials" are
 * those among the "trials" that were made in other runs or on other bars. */
#pragma once

#include "broker/ledger.h"

#define SWEEP_FEWEST_BARS 40

/* The selection, while the points come in. It keeps only the ledgers that lead. */
typedef struct Sweep Sweep;

/* `bars` sets the dates of the split and the folds, has at least SWEEP_FEWEST_BARS, and must
 * outlive the sweep. `grid` is the parameters of each point. Free with sweep_free(). */
Sweep *sweep_new(const Bars *bars, const json_t *grid);

void sweep_free(Sweep *sweep);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sweep, sweep_free)

/* Call one of these for each point, in any order. `bars` are those that the ledger is on;
 * a portfolio's are the sweep's own. */
void sweep_add_ledger(Sweep *sweep, gsize point, const Bars *bars, const Ledger *ledger);
void sweep_add_failure(Sweep *sweep, gsize point, const char *message);

/* Returns all that the sweep keeps of a point that was added, but for its ledger and any error, for
 * the caller to free. It has the point's "params". */
json_t *sweep_note(const Sweep *sweep, gsize point);

/* Takes a point from the note that a like sweep made of it, unless it failed there. */
void sweep_recall(Sweep *sweep, const json_t *note);

/* Whether a point is still to be added: it is new, or was only recalled and leads a fold. So to add
 * one may make another wanted. */
bool sweep_wants(const Sweep *sweep, gsize point);

/* Its "points", borrowed. */
json_t *sweep_points(const Sweep *sweep);

/* Adds "points" and all later keys but "verdict" to `record`, which has the earlier ones, and may
 * have the account's "trials" and "sweeps". `history` is the run's earlier sweeps and its results,
 * in one array. */
void sweep_report(const Sweep *sweep, json_t *record, const json_t *history);

/* Returns the verdict on a reported sweep, for the caller to free. `results` are the run's; a
 * failed check in any that has the sweep's code makes it invalid. */
json_t *sweep_judge(const json_t *record, const json_t *results);
