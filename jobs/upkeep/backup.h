/* A copy of RBI_HOME, made while it is in use. The caller frees the JSON that it gets. */
#pragma once

#include "base/json.h"

/* Makes the folder `path`, which can then serve as RBI_HOME. It appears whole or not at all.
 * Returns {"backup": PATH, "runs": COUNT, "bytes": COUNT}. */
json_t *backup_make(const char *path, GError **error);
