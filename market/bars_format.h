/* Bars as bytes: the format of snapshots and of the providers' cache. See docs/data.md. */
#pragma once

#include "market/bars.h"

/* Equal bars give equal bytes. Free with g_bytes_unref(). */
GBytes *bars_encode(const Bars *bars);

/* Checks all that it reads, but allows fewer than 2 bars. The error calls the bytes `name`.
 * Free with bars_free(). */
Bars *bars_decode(GBytes *bytes, const char *name, GError **error);

/* Returns the contents of a stored file, mapped, since they can be large. */
GBytes *bars_map_file(const char *path, GError **error);
