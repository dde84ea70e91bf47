/* Which bars the look-ahead check has cleared, kept for a backtest of the same code on more bars.
 * A memo is the SHA-256 of the bars and orders that it is about, and then a byte for each bar. */
#pragma once

#include "execute/lookahead/evidence.h"

/* Sets the values of `is_checked` that `memo` has, unless those bars or orders have changed. */
void cleared_bars_read(const GByteArray *memo, const Evidence *evidence, bool *is_checked);

/* Replaces what `memo` holds. */
void cleared_bars_write(GByteArray *memo, const Evidence *evidence, const bool *is_checked);
