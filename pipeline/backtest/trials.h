/* The best of many tries looks good by luck alone. So a verdict counts all that its account has
 * tried on the instrument's history, in any run, and the same code's tries on other instruments.
 *
 * A count is this, for the caller to free:
 *
 *   {"trials": 210, "sweeps": 1, "trials_counted": {"here": 201, "runs": 2, "elsewhere": 9}}
 *
 * "trials" is never below that of a stored verdict on the instrument, and so can exceed the sum. */
#pragma once

#include "pipeline/run/run.h"
#include "results/result.h"

/* Enters the run's results and sweeps in the store, with `records`, an array of those that are not
 * written yet. Returns the count for the first of these, which is on `bars`. */
json_t *trials_enter(const Run *run, json_t *records, const Bars *bars, GError **error);

/* Returns the count for that snapshot's instrument. The process must have entered the account. */
json_t *trials_count(const char *account, const char *sha256, GError **error);

/* Gives a result the count and the verdict that allows for it, unless it allows for more. */
void trials_judge(Result *result, const json_t *count);

/* Takes back every verdict of the account that the run's trials have undone, its own too. */
bool trials_review_verdicts(Run *run, GError **error);

/* For a batch, which is the local account's: judges again each result that the runs `ids` have on
 * `snapshots`, if it counted too few, and takes back any other verdict there that no longer holds.
 * Returns the count for each snapshot, by its hash. */
json_t *trials_update(json_t *ids, json_t *snapshots, GError **error);
