/* The flags that say how to read price data, such as --from and --to. */
#pragma once

#include "base/json.h"

extern const GOptionEntry DATA_OPTIONS[];

/* Returns the parsed flags as market_load() takes them; an empty object if none was given. Free
 * with json_decref(). */
json_t *data_options_to_json(void);
