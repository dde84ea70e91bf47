/* What of the bars goes into the sandbox, and in what order. execute/runtime/wire.py reads it. */
#pragma once

#include "execute/harness/types.h"

/* Makes `view` a view of only those fields of its universe that the code could read. It then
 * points to `room`. `varied` holds other values of the parameters, or is NULL. Returns whether
 * those name a field that the job itself does not. */
bool handover_narrow(const BacktestJob *job, const json_t *varied, Bars *view, Universe *room);

/* Returns the times, each column, and then every series of the universe, all borrowed from `bars`.
 * Free with g_ptr_array_unref(). */
GPtrArray *handover_list_series(const Bars *bars);

/* Free with json_decref(). */
json_t *handover_describe(const BacktestJob *job, const Bars *bars);
