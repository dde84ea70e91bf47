/* The work of a job from jobs/queue/queue.h, and the ways to end it early. */
#pragma once

#include "pipeline/run/run.h"

/* Call it before a run at rest gets a job that advances it, so that a job which is cancelled, or
 * cannot start, leaves the run failed. */
bool job_mark_queued(Run *run, GError **error);

/* Does the job, in a process that does nothing else. It succeeds if the run now says how the work
 * ended, well or not. */
bool job_do(const json_t *job, GError **error);

/* Records that the job's work was cut short, for `reason`, unless the job has left the queue. */
bool job_abandon(const json_t *job, const char *reason, GError **error);

/* Both stop any work on the run first. A cancelled run can be resumed. */
bool job_cancel_run(const char *id, GError **error);
bool job_delete_run(const char *id, GError **error);

/* Fails the runs that wait for a job which a crash lost in the middle of a cancellation. */
void jobs_settle_lost(void);
