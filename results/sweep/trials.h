/* Counts what has been tried on some data. `records` is an array of sweeps, results or both. */
#pragma once

#include "base/json.h"

typedef struct {
    int count;       /* different parameter sets; other code makes another trial */
    int sweeps;      /* different sweeps, each of which had a look at the later bars */
    double variance; /* of the trials' Sharpe ratios on the earlier bars, or NaN */
} SweepTrials;

SweepTrials sweep_trials_in(const json_t *records, const char *data_sha256);

/* Hashes that tell one trial from another. Each is below 2^60. */
typedef struct {
    json_int_t code;
    json_int_t variant; /* the code, its class and parameters, the rules for orders, the dates and
                           sources */
    json_int_t sweep;   /* all the variants of its sweep; 0 for a result */
} TrialKey;

/* Returns a TrialKey for a result, or one for each point of a sweep. Its plan's `data_options` and
 * `sources` may be NULL. Free with g_array_unref(). */
GArray *trial_keys_of(const json_t *record, const json_t *data_options, const json_t *sources);
