/* From a request that has arrived whole to its handler. */
#pragma once

#include "web/http/request.h"

/* Takes the account's turn, finds the run, and replays a known Idempotency-Key, as the route asks.
 */
bool dispatch(Request *request, GError **error);

/* For a loop that waits for room: pauses, and fails once the server is stopping or it has waited
 * too long since the monotonic time `started`. */
bool dispatch_pause(Request *request, gint64 started, GError **error);
