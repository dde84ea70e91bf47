/* The flags that say how to test a strategy, shared by run, rerun, revise and batch. */
#pragma once

#include "base/json.h"

extern const GOptionEntry BACKTEST_OPTIONS[];

/* Returns these flags, the settings and the data flags as a request (pipeline/pipeline.h), with
 * only the keys that were given. Free with json_decref(). */
json_t *backtest_options_to_json(GError **error);
