/* One entry of a run's "results": the metrics, the checks on them, and what they are worth. */
#pragma once

#include "execute/backtest.h"

/* `backtest` is the result of `job`, with DETAIL_ALL, and `plan` gives its "data", "data_sha256",
 * "attempt" and "warnings". Runs the look-ahead check and the audit, and fails only if the sandbox
 * does. The caller gives it a "number", has it judged, and frees it. */
json_t *result_build(const json_t *plan, const BacktestJob *job, const Backtest *backtest,
                     GError **error);

/* Sets its "trials", and the "verdict" that allows for so many. */
void result_judge(json_t *result, json_int_t trials);

/* Judges a result that result_build() has made of `backtest`. One that would be worth watching must
 * first pass the deeper checks, which go on from `memo` unless that is NULL. Fails only if the
 * sandbox does. */
bool result_finish(json_t *result, const BacktestJob *job, const Backtest *backtest,
                   json_int_t trials, GByteArray *memo, GError **error);

/* A file beside FILE_RESULT. `make` gets the tested bars. Its caller frees the bytes. */
typedef struct {
    const char *name;
    GBytes *(*make)(const Bars *bars, const Backtest *backtest);
} ResultFile;

/* Ends with a NULL name. */
extern const ResultFile RESULT_FILES[];
