/* The bars that come with the backtesting package. */
#pragma once

#include "market/bars.h"

#define SAMPLE_PREFIX "sample:"

/* Their specs, ending in NULL. */
extern const char *const SAMPLES[];

/* Free with bars_free(). */
Bars *sample_load(const char *spec, GError **error);
