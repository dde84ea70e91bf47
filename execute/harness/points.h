/* Runs backtests that differ only in their parameters, without a fork for each. On each core, one
 * child runs the script until it needs one of them, and is then rewound to that moment for each
 * point (sandbox/rewind.h). */
#pragma once

#include "execute/harness/variation.h"

/* Sets `is_done` for each one that it hands to `on_variation`. The others need a fresh process:
 * all of them, where rewinding would not pay or is not allowed, or the sandbox fails. */
void points_run(const BacktestJob *job, const Variation *variations, gsize count,
                OnVariation on_variation, void *user, bool *is_done);
