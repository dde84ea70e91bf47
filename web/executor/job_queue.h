/* Hands requests from the connections' threads to the slots', in the order in which they came. */
#pragma once

#include "jobs/fleet/runner.h"

typedef struct JobQueue JobQueue;

/* Starts the runner's slots. Free with job_queue_free(), once no job_queue_ask() is under way. */
JobQueue *job_queue_open(Runner *runner, GError **error);
void job_queue_free(JobQueue *queue);

/* Ends what is under way, and takes no more. */
void job_queue_close(JobQueue *queue);

/* As runner_do(), and stops if the caller at `socket` hangs up. Returns NULL with no error if no
 * slot came free for some seconds, or the queue has closed. */
GBytes *job_queue_ask(JobQueue *queue, const JobRequest *job_request, GBytes *bars, int socket,
                      GError **error);
