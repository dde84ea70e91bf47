/* The HTTP server, on libmicrohttpd, with a thread for each connection. */
#pragma once

#include "web/http/site.h"

/* A process has one. `site` must last until server_stop(). */
bool server_start(Site *site, GError **error);

/* Takes no more connections, and gives the requests under way until the monotonic `deadline`. */
void server_stop(gint64 deadline);
