/* The HTTP server, on libmicrohttpd, with a thread for each connection. */
#pragma once

#include "web/http/site.h"

typedef struct Server Server;

/* `site` must outlive it. Free with server_stop(). */
Server *server_start(Site *site, GError **error);

/* Takes no more connections, and gives the requests under way until the monotonic `deadline`. */
void server_stop(Server *server, gint64 deadline);

bool server_is_stopping(void);
