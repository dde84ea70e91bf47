/* Joins instruments into the Bars of a universe, on the union of their times. */
#pragma once

#include "market/listing.h"

/* `listings` are packed, and lose their bars. The Bars' own prices are unset until
 * weave_index(). Fails on bars that cannot share rows. Free with bars_free(). */
Bars *weave(const GPtrArray *listings, Warnings *warnings, GError **error);

/* Sets the Bars' prices to the index of its members, equally weighted on every bar. */
void weave_index(Bars *bars);

/* Returns one member's own bars, without the fields that it lacks. Free with bars_free(). */
Bars *weave_take_out(const Bars *bars, gsize member);
