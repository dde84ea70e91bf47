/* `rbi executor`: runs backtests for callers that know its secret, over HTTP.
 *
 * POST /v1/backtests answers 200 with the sandbox's output, 409 if it needs the bars, 422 if its
 * gate rejects the code, and 429 if no slot comes free in time. */
#pragma once

#include "jobs/fleet/runner.h"
#include "web/http/site.h"

#define EXECUTOR_LISTEN "127.0.0.1:8751"

/* Is called once, with {"url", "worker", "slots"}, when it takes requests. */
typedef void ExecutorReady(const json_t *facts);

/* Serves until SIGTERM or Ctrl-C. It does not start without a secret or a sandbox. */
bool executor_run(const SiteOptions *site, const RunnerOptions *options, ExecutorReady *ready,
                  GError **error);
