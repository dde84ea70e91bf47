/* What the server has done since it started, for Prometheus. */
#pragma once

#include "web/http/request.h"

/* `route` may be NULL. */
void counters_note_request(const Route *route, unsigned status, double seconds);

guint64 counters_request_count(void);

/* `end` is a fixed word. */
void counters_note_job(const char *end, double seconds);

/* Returns those, and the state of the store and the process, in Prometheus's text format. Free with
 * g_free(). */
char *counters_render(GError **error);
