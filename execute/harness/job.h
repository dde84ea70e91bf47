/* A backtest as the harness takes it. A `variation` may be NULL. With one, what the strategy prints
 * is discarded. */
#pragma once

#include "base/file.h"
#include "execute/harness/variation.h"
#include "sandbox/sandbox.h"

/* About how long a sandbox takes to start. */
#define WARM_UP_SECONDS 0.4

/* Starts it in a lane of execute/harness/python.h. `*packed` starts as -1, and keeps the job's own
 * bars for the next call; the caller closes it. `stop` is as for a SandboxJob. */
bool job_submit(gsize lane, const BacktestJob *job, const Variation *variation, Fd *packed,
                const atomic_bool *stop, GError **error);

/* Starts a child that takes its cuts from `link`, a socket: see execute/lookahead/quick_pass.h. */
bool job_submit_chain(gsize lane, const BacktestJob *job, Fd link, GError **error);

/* Returns the job of a child that waits at a mark for the parameters of one of `variations` (see
 * execute/harness/points.h), for the caller to free. `*packed` gets its bars, or -1 on failure. */
json_t *job_describe_points(const BacktestJob *job, const Variation *variations, gsize count,
                            Fd *packed);

/* A limit, a crash or an exception becomes the error. Free with backtest_free(). */
Backtest *job_read_outcome(const BacktestJob *job, const Variation *variation,
                           const SandboxOutcome *outcome, GError **error);

/* Returns what the strategy printed, cleaned. Free with g_free(). */
char *job_read_output(const SandboxOutcome *outcome);

/* How long a light strategy takes on these bars, in a warm sandbox. */
double job_guess_seconds(const Bars *bars);

/* How many lanes to share this much work between: at least one, and no more than the cores. */
gsize job_lanes_worth(double seconds);
