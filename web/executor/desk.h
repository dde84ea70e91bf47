/* Hands requests from the connections' threads to the slots', in the order in which they came. */
#pragma once

#include "jobs/fleet/runner.h"

typedef struct Desk Desk;

/* Starts the runner's slots. Free with desk_free(), once no desk_ask() is under way. */
Desk *desk_open(Runner *runner, GError **error);
void desk_free(Desk *desk);

/* Ends what is under way, and takes no more. */
void desk_close(Desk *desk);

/* As runner_do(), and stops if the caller at `socket` hangs up. Returns NULL with no error if no
 * slot came free for some seconds, or the desk has closed. */
GBytes *desk_ask(Desk *desk, const JobRequest *job_request, GBytes *bars, int socket,
                 GError **error);
