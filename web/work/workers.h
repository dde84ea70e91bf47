/* Threads that take jobs from the queue, and give each to a child process. */
#pragma once

#include <glib.h>

/* A job that takes more than `job_seconds` fails. */
void workers_start(int count, double job_seconds);

/* Says that there may be a new job. */
void workers_wake(void);

/* No job starts after this. One that has not ended by the monotonic `deadline` is stopped, and goes
 * back to the queue. */
void workers_wind_down(gint64 deadline);

void workers_join(void);
