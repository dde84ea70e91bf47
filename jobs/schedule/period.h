/* Lengths of time as a user writes them: 90s, 15m, 4h, 1d or 2w. */
#pragma once

#include "base/error.h"

/* Takes from `fewest` seconds to a year. The error calls it `name`. */
bool period_parse(const char *text, const char *name, gint64 fewest, gint64 *seconds,
                  GError **error);

/* In the largest unit that divides it. Free with g_free(). */
char *period_format(gint64 seconds);
