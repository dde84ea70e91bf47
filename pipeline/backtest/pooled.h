/* The backtests that were planned together, as one account that is split equally between them. A
 * share is never rebalanced, and keeps its value before its first bar and after its last. */
#pragma once

#include "pipeline/run/run.h"

/* Returns the run's "pooled", of its latest plans, which must all have results. It is NULL for one
 * plan, or if a file is lost. Free with json_decref(). */
json_t *pooled_of_latest(const Run *run);
