/* The pipeline's messages speak to someone at the server's terminal. These say the same to a
 * client: without the server's paths or the hosts that it uses, and with next steps that a client
 * can take. */
#pragma once

#include "base/json.h"

/* Free with g_free(). */
char *wording_for_client(const char *message);

/* Rewords every "message" and "fault" in `document`, in place. */
void wording_apply(json_t *document);

/* False if wording_apply() would change nothing that matters in this run, given as JSON text. */
bool wording_is_needed(const char *run);
