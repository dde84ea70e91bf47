/* When bars come, going by their exchange's calendar or their own times. That tells missing or late
 * ones from a market's nights, weekends and holidays. */
#pragma once

#include "base/warnings.h"
#include "market/bars.h"

/* Adds one warning for all the gaps of `name`, if it has any. */
void bar_timing_warn_of_gaps(const Bars *bars, const char *name, Warnings *warnings);

/* The usual time from one of the latest bars to the next, in nanoseconds. */
gint64 bar_timing_recent_step(const Bars *bars);

/* The longest that a new bar should take to come, with nights, weekends and holidays. */
gint64 bar_timing_longest_wait(const Bars *bars);
