/* Puts bars on their market's clock, and gives daily and longer ones their dates. */
#pragma once

#include "base/warnings.h"
#include "market/options.h"

/* The bars of `name` come with the clock that they were written on. Fails if they have a time that
 * the options' zone never had. */
bool dating_settle(Bars *bars, const MarketOptions *options, const char *name, GError **error);

/* Dates daily bars in UTC by the day on which they trade, if that starts on the evening before. */
void dating_move_evenings(Bars *bars, const char *name, Warnings *warnings);

/* Whether the bars have times of day, in a zone that is not known. */
bool dating_lacks_zone(const Bars *bars);

/* Returns a stored time, which is in UTC, on the clock of the zone with that name. Either may be
 * NULL. Free with g_free(). ON_CLOCK() gives it as an argument, for a time in an object that has
 * its "timezone". */
char *dating_show(const char *time, const char *zone);
#define ON_CLOCK(owner, time) SHORT(dating_show(time, json_get_string(owner, "timezone")))
