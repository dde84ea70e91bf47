/* A run's sweeps, kept as sweeps/N.json. results/sweep.h says what one holds. */
#pragma once

#include "pipeline/pipeline.h"

/* Sweeps `axes` (results/sweep_grid.h) with the data and settings of the run's latest result, and
 * adds a result for the chosen point. Call it after pipeline_advance() has succeeded. Returns the
 * stored sweep, for the caller to free. */
json_t *pipeline_sweep(Run *run, json_t *axes, const Approver *approver, GError **error);

/* The last step of that, for the run's latest sweep: gives the chosen point its result, and judges
 * the sweep with it. Does only what an interruption left undone. */
bool sweep_check_choice(Run *run, json_t *record, const Approver *approver, GError **error);

/* Returns them oldest first, without any whose file has changed. The caller frees the array. */
json_t *sweeps_of(const Run *run);

/* The versions of the code and its parameters that have been tried on the data of `result`, which
 * is not stored yet: its own, those of the run's sweeps and results, and those of earlier runs. */
json_int_t run_count_trials(const Run *run, json_t *result);
