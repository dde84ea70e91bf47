/* Does what the schedules are due to do. Any number of processes may, at once. The caller frees the
 * JSON that it gets. */
#pragma once

#include "base/json.h"

typedef enum {
    TICK_DUE = 0,
    TICK_NOW = 1,            /* whatever the due times say */
    TICK_IN_ONE_PROCESS = 2, /* for tick_list(): in an order that one process can follow */
} TickFlags;

/* Returns [{"id", "run", "account"}...]: those that are due, or have a webhook that is. */
json_t *tick_list(TickFlags flags, GError **error);

/* Does one of those, and turns this process to its account's data. Never fails, but returns
 * {"schedule", "run", "outcome", "events": [...], "delivered"}, with "result" (a number),
 * "has_new_record", "error" ({"code", "message"}) and "problem" (of a webhook) where there are any.
 * The outcome is:
 *   result     there is a new one
 *   unchanged  there is none
 *   failed     see "error"
 *   busy       another process has the schedule or its run, so it stays due
 *   idle       it was not due after all, or is gone */
json_t *tick_schedule(const json_t *listed, TickFlags flags);

/* Records a failure for a tick whose process died, unless another has the schedule by now. */
void tick_abandon(const json_t *listed, const GError *cause);
