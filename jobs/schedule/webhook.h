/* Sends a schedule's events from the outbox, signed as the Standard Webhooks specification says. */
#pragma once

#include "base/json.h"

/* Returns the URL's origin, which is all of it that may be shown. Free with g_free(). */
char *webhook_origin(const char *url, GError **error);

/* Free with g_free(). */
char *webhook_new_secret(void);

/* Sends what is due, oldest first; with `is_forced`, all that waits. `row` is the schedule's, from
 * the store. Returns {"delivered": COUNT}, with "problem" if an event is still undelivered, for the
 * caller to free. */
json_t *webhook_deliver(const json_t *row, bool is_forced, GError **error);
