/* The chain from a run's source to its results, with every hash checked. The caller frees the JSON
 * that it gets. */
#pragma once

#include "pipeline/run/run.h"

/* Returns {"intact": BOOL, "steps": [{"stage", "item", "sha256", "state"}...]}. A state is "ok",
 * "changed", "missing", "unrecorded" or "unapproved". */
json_t *provenance_check(const Run *run);
