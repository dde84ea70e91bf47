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
