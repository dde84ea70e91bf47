/* A backtest as the harness takes it. Shared by backtest.c and batch.c. */
#pragma once

#include "base/file.h"
#include "execute/backtest.h"
#include "sandbox/sandbox.h"

/* About how long a sandbox takes to start. */
#define WARM_UP_SECONDS 0.4

json_t *job_describe(const BacktestJob *job, GError **error);

/* Returns a file with the times and then each column, or -1. */
Fd job_pack_bars(const Bars *bars, GError **error);

/* Starts `description` in a lane of execute/python.h. `bars` is the file of the job's bars. */
bool job_submit(gsize lane, const BacktestJob *job, const json_t *description, Fd bars,
                GError **error);

Backtest *job_read_outcome(const BacktestJob *job, const SandboxOutcome *outcome, GError **error);

/* How long a light strategy takes on these bars, in a warm sandbox. */
double job_guess_seconds(const Bars *bars);

/* How many lanes to share this much work between: at least one, and no more than the cores. */
gsize job_lanes_worth(double seconds);
