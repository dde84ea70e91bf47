/* All that the report's script draws. */
#pragma once

#include "pipeline/run/run.h"

/* Returns {"run": RUN, "shown": N, "series": {N: ...}, "attempts": {N: {"origin", "fault", "code",
 * "adapt_diff", "edit_diff"}}, "spec", "spec_text", "sweeps", "provenance"}, without what the run
 * lacks. All text is cleaned, and each Sharpe ratio in a result's "luck" gains its "deflated"
 * probability. `number` is as for report_page(). */
json_t *report_content(const Run *run, const char *number, GError **error);
