/* A universe, as `rbi data` shows it. */
#pragma once

#include "base/warnings.h"
#include "market/bars.h"

/* Returns its "fields" and its "instruments". Free with json_decref(). */
json_t *universe_view_json(const Bars *bars);

void universe_view_print(const char *spec, const Bars *bars, const Warnings *warnings);
