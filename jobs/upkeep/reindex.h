/* Makes the store list every run that is on the disk. The caller frees the JSON that it gets. */
#pragma once

#include "base/json.h"

/* A damaged store is moved aside first. It runs nothing, and changes no run. Returns {"runs": N,
 * "warnings": [...]}, and "damaged_store" with the new name of one that was moved. */
json_t *pipeline_reindex(GError **error);
