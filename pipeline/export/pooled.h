/* The backtests that were planned together, as one account that is split equally between them. A
 * share is never rebalanced, and keeps its value before its first bar and after its last. */
#pragma once

#include "pipeline/run/run.h"

/* Gives the run's `document` its "pooled", if the latest plans have several results and their files
 * are whole. It reads their bars, so run_document() does without. */
void pooled_add(json_t *document, const Run *run);
