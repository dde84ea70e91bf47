/* A time by which each connection must have done its part. libmicrohttpd's own timeout starts again
 * with every byte, so a client that trickles could hold a thread for ever. */
#pragma once

#include <glib.h>

#define NO_DEADLINE G_MAXINT64

typedef struct Deadline Deadline;

/* Free with deadline_free(), before the socket is closed. */
Deadline *deadline_new(int socket);
void deadline_free(Deadline *deadline);

/* `time` is monotonic. */
void deadline_set(Deadline *deadline, gint64 time);

/* Cuts every connection that is past its deadline. */
void deadlines_enforce(void);
