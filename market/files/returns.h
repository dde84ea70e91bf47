/* Tells a column of returns from one of closing prices, and compounds it into an index. */
#pragma once

#include "base/warnings.h"
#include "market/files/series.h"

/* Sets `*unit` for the one column of values that a table has, to RETURNS_NONE if they are prices.
 * Fails if they may be returns and the file does not show their unit. */
bool returns_detect(Returns *unit, const Header *header, Rows *rows, int column,
                    const Series *series, GError **error);

/* Turns the bars' returns into an index that was 100 before the first. They must have `lines`.
 * A loss of 100% is their last bar. */
bool returns_compound(Bars *bars, Returns unit, const char *path, GError **error);

/* Says that this was done. */
void returns_warn(Returns unit, const char *path, Warnings *warnings);
