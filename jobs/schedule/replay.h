/* The bound code, run on some bars. */
#pragma once

#include "base/warnings.h"
#include "execute/backtest.h"
#include "jobs/schedule/draft.h"

typedef struct {
    GBytes *code;
    Plan *plan;
    BacktestJob job;
    Backtest *backtest;
    char *output;
    const Bars *bars; /* those tested: the script's own, if it made any */
    Ledger ledger;    /* before the forced close */
} Replay;

/* Checks the approval, and runs the gate, first. It borrows `entry` and `bars`. Free with
 * replay_free(). */
Replay *replay_run(const Run *run, const Schedule *entry, const Bars *bars, GError **error);

void replay_free(Replay *replay);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Replay, replay_free)

/* Returns the replay as a result of the run, checked, but for its number. Fails too if the position
 * does not agree with the trades. `memo` is as for result_finish(). */
Result *replay_to_result(const Replay *replay, const Schedule *entry, const char *data_sha256,
                         Warnings *warnings, GByteArray *memo, GError **error);

/* Takes `result`, and makes it the draft's, with its files. */
void replay_add_result(const Replay *replay, Result *result, Draft *draft);
