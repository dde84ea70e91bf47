/* Makes a result of a backtest, checks it and judges it. */
#pragma once

#include "execute/backtest.h"
#include "pipeline/run/run.h"
#include "results/result.h"

/* `backtest` is the result of `job`, with DETAIL_ALL, and `plan` gives its "data", "data_sha256",
 * "attempt" and "warnings". Runs the look-ahead check and the audit, and fails only if the sandbox
 * does. The caller gives it a "number", has it judged, and frees it. */
Result *result_build(const Plan *plan, const BacktestJob *job, const Backtest *backtest,
                     GError **error);

/* Sets its "trials", and the "verdict" that allows for so many. */
void result_judge(Result *result, gint64 trials);

/* Judges a result that result_build() has made of `backtest`. One that would be worth watching must
 * first pass the deeper checks, which go on from `memo` unless that is NULL. Fails only if the
 * sandbox does. */
bool result_finish(Result *result, const BacktestJob *job, const Backtest *backtest, gint64 trials,
                   GByteArray *memo, GError **error);

/* Sets how long those deeper checks may go on. */
bool checks_read_limit(double *seconds, GError **error);

/* A file beside FILE_RESULT. `make` gets the tested bars, and returns NULL if the result has no
 * such file. Its caller frees the bytes. */
typedef struct {
    const char *name;
    GBytes *(*make)(const Bars *bars, const Backtest *backtest);
} ResultFile;

/* Ends with a NULL name. */
extern const ResultFile RESULT_FILES[];
