/* The parameter sets of a sweep. The caller frees what these return. */
#pragma once

#include "base/json.h"

#define SWEEP_MOST_POINTS 2000

/* Returns [{"name", "values"}...] for texts of the form NAME=A:B:STEP or NAME=a,b,c. A range
 * includes B if a step lands on it. `texts` ends in NULL, or is NULL, which is an error. */
json_t *sweep_axes_parse(const char *const *texts, GError **error);

/* Returns every combination as an object of parameters. The last axis varies fastest. */
json_t *sweep_grid_of(const json_t *axes);
