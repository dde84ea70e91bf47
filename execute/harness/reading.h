/* Reads the replies of many backtests. To trade a portfolio's weights is much of its cost, so each
 * of those gets a thread. A queue of readings starts empty, and must end so. */
#pragma once

#include "execute/harness/job.h"

/* Starts on the reply to `variations[index]`. Takes `outcome`. */
void readings_add(GQueue *readings, const BacktestJob *job, const Variation *variations,
                  gsize index, SandboxOutcome *outcome);

/* Hands on those that are done, oldest first, and waits until at most `most_left` are left. */
void readings_deliver(GQueue *readings, gsize most_left, OnVariation on_variation, void *user);
