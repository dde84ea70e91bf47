/* Bars as bytes: the format of snapshots and of the providers' cache. Every later release must open
 * each version. All is little-endian.
 *
 *   8         "RBIBARS" and a NUL
 *   4         the version: 3 for a universe, 2 for other bars with a zone or a named calendar, or 1
 *   4         c, the number of columns
 *   8         n, the number of bars
 *   8         s, the size of the names
 *   40, 16    from version 2: the names of the zone and of the calendar, each padded with NULs
 *   4, 4      from version 2: 1 if the times are only dates, and 1 if the source wrote offsets
 *   s         Open, High, Low, Close, Volume and any others, with dividends and rates last as
 *             rbi:NAME; in UTF-8, each ending in NUL, and padded with NULs to a multiple of 8
 *   8 n       the times, as signed nanoseconds since 1970, strictly rising: in UTC, or as written
 *             where no zone is known
 *   8 n c     each column in turn, as doubles; NaN is 0x7ff8000000000000, and zero is positive
 *
 * In version 3 the four prices are those of the equally weighted index, and there follow:
 *
 *   8         j, the size of the description
 *   j         JSON, padded with blanks to a multiple of 8: "fields", the names of f columns with
 *             Close first, and "members", m objects with a "symbol"
 *   8 n m f   each field in turn, and within it each member's values; NaN where it has no bar */
#pragma once

#include "market/bars.h"

/* Equal bars give equal bytes. Free with g_bytes_unref(). */
GBytes *bars_encode(const Bars *bars);

/* Checks all that it reads, but allows fewer than 2 bars. The error calls the bytes `name`.
 * Free with bars_free(). */
Bars *bars_decode(GBytes *bytes, const char *name, GError **error);

/* Returns the contents of a stored file, mapped, since they can be large. */
GBytes *bars_map_file(const char *path, GError **error);
