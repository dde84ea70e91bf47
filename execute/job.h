/* A backtest as the harness takes it. Shared by backtest.c and batch.c. */
#pragma once

#include "execute/backtest.h"
#include "sandbox/sandbox.h"

/* About how long a sandbox takes to start. */
#define START_SECONDS 0.4

json_t *job_describe(const BacktestJob *job, GError **error);

/* Starts `description`, with the job's bars, in a lane of execute/python.h. */
bool job_submit(gsize lane, const BacktestJob *job, const json_t *description, GError **error);

Backtest *job_read_outcome(const BacktestJob *job, const SandboxOutcome *outcome, GError **error);

/* How long a light strategy takes on these bars, in a warm sandbox. */
double job_guess_seconds(const Bars *bars);

/* How many lanes to share this much work between: at least one, and no more than the cores. */
gsize job_lanes_worth(double seconds);
