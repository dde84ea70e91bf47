/* Bars without their future, for the look-ahead check. */
#pragma once

#include "market/bars.h"

/* How many of the given bars make up the tested bars as far as `bar`. They differ when a script
 * resamples or drops rows. */
gsize false_future_start(const Bars *given, const Bars *tested, gsize bar);

typedef enum {
    FUTURE_NONE,
    FUTURE_MIRRORED, /* each rise is a fall */
    FUTURE_FLAT,
    FUTURE_BOOM, /* at once, and more steeply than any real bar rises */
    FUTURE_CRASH,
} Future;

/* Returns as many bars as `bars` has, of which the first `count` are real. Free with bars_free().
 */
Bars *false_future_make(const Bars *bars, gsize count, Future future);
