/* Sweeps a run's parameters. */
#pragma once

#include "pipeline/run/approval.h"

/* Readies a run for a sweep from result `number`, or for 0 from the latest, which may still be
 * planned. Follow it with pipeline_advance(). */
void sweep_prepare(Run *run, gsize number);

/* Sweeps `axes` (results/sweep/grid.h) with that result's bars, parameters and settings, and adds a
 * result for the chosen point. Goes on from where the same sweep was stopped, if it was. Returns
 * the stored sweep, for the caller to free. */
json_t *pipeline_sweep(Run *run, gsize number, json_t *axes, const Approver *approver,
                       GError **error);

/* If the last work on the run was a sweep that was stopped, returns its "axes" and "based_on" among
 * other keys, for the caller to free. Otherwise NULL. */
json_t *sweep_unfinished(const Run *run);

/* The last step of a sweep, for the run's latest sweep: gives the chosen point its result, and
 * judges the sweep with it. Does only what an interruption left undone. */
bool sweep_check_choice(Run *run, json_t *record, const Approver *approver, GError **error);
