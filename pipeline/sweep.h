/* Sweeps a run's parameters. */
#pragma once

#include "pipeline/run/approval.h"

/* Sweeps `axes` (results/sweep/grid.h) with the data and settings of the run's latest result, and
 * adds a result for the chosen point. Call it after pipeline_advance() has succeeded. Returns the
 * stored sweep, for the caller to free. */
json_t *pipeline_sweep(Run *run, json_t *axes, const Approver *approver, GError **error);

/* The last step of that, for the run's latest sweep: gives the chosen point its result, and judges
 * the sweep with it. Does only what an interruption left undone. */
bool sweep_check_choice(Run *run, json_t *record, const Approver *approver, GError **error);
