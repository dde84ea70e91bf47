/* Gives each bar the latest value of another series that was public at the bar's close. */
#pragma once

#include "market/venue.h"

/* How long after its stamp a value becomes public. */
typedef struct {
    guint months;
    gint64 time;
} Lag;

/* Reads 0, 30m, 4h, 45d, 2w, 3mo or 1y, up to ten years. */
bool lag_parse(const char *text, Lag *lag);

/* That of a weekly or slower series, as text; NULL for any other. */
const char *lag_by_default(const Bars *series);

/* Fills `laid` from the closes of `series`, with NaN before its first value and soon after its
 * last. Fails if the times of day of only one of the two have a zone. */
bool as_public(Timed traded, Timed series, Lag lag, const char *name, double *laid, GError **error);
