/* The bars that a script made of the given ones. */
#pragma once

#include "market/bars.h"

/* Returns `own` at the prices that it was made from, or NULL if it has others. It may be resampled
 * and lack rows. All its prices may be multiplied by one constant, or each bar's by its adjusted
 * close over its close. Free with bars_free(). */
Bars *own_bars_as_given(const Bars *given, const Bars *own);
