/* Bars without their future, for the look-ahead check. */
#pragma once

#include "execute/harness/future.h"
#include "market/bars.h"

/* How many of the given bars make up the tested bars as far as `bar`. They differ when a script
 * resamples or drops rows. */
gsize false_future_start(const Bars *given, const Bars *tested, gsize bar);

/* Returns as many bars as `bars` has, of which the first `count` are real. Free with bars_free().
 */
Bars *false_future_make(const Bars *bars, gsize count, Future future);
