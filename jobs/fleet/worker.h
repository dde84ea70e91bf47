/* `rbi worker`: takes backtests from the Redis of RBI_QUEUE. */
#pragma once

#include "jobs/fleet/runner.h"

/* Is called once, with {"worker", "slots", "queue"}, when Redis has first accepted the worker. */
typedef void WorkerReady(const json_t *facts);

/* Works until SIGTERM or Ctrl-C, and outlasts a Redis that is away. Fails if Redis refuses it, or
 * the sandbox does not work. */
bool worker_run(const RunnerOptions *options, WorkerReady *ready, GError **error);
