/* Several results of a run, a row each. Both take a GPtrArray of Result. */
#pragma once

#include "base/json.h"

/* `pooled` is the run document's, and may be NULL. */
void print_results_table(const GPtrArray *results, const json_t *pooled);

/* Says why the first invalid one is, and gives each kind of warning once. */
void print_results_troubles(const GPtrArray *results);
