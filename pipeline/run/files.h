/* The files in a run's directory. */
#pragma once

#include "pipeline/run/run.h"
#include "results/result.h"

#define FILE_TEXT "text.txt"
#define FILE_RESPONSE "response.txt"
#define FILE_PARENT_CODE "parent.py"
#define FILE_PARENT_FAULT "parent-fault.txt"
#define FILE_SPEC "spec.txt"
#define FILE_SPEC_FORM "spec.json"

/* The latest attempt's code, for the user to edit. It is not in the manifest. */
#define FILE_WORKING_COPY "strategy.py"

/* In attempts/N. */
#define FILE_ORIGINAL "original.py"
#define FILE_CODE "strategy.py"
#define FILE_EDIT_DIFF "edit.diff"
#define FILE_ADAPT_DIFF "adapt.diff"
#define FILE_VERDICT "verdict.json"
#define FILE_APPROVAL "approval.json"

/* In results/N. */
#define FILE_OUTPUT "output.txt"
#define FILE_TRADES "trades.csv"
#define FILE_EQUITY "equity.csv"
/* A row of native doubles for each of the result's "indicators". */
#define FILE_INDICATORS "indicators.f64"
/* A portfolio's, likewise. For each rebalance, the last bar that it may use, or -1, and a weight
 * for each of the result's "instruments"; and for all bars the gross exposure, then the net, then
 * the turnover.
 */
#define FILE_WEIGHTS "weights.f64"
#define FILE_EXPOSURE "exposure.f64"
#define FILE_RESULT "result.json"

/* A name that needs no freeing: `run_has(run, attempt_file(1, FILE_CODE).path)`. */
typedef struct {
    char path[96];
} Name;

/* Attempts and results are numbered from 1. */
Name attempt_file(gsize number, const char *file);
Name result_file(gsize number, const char *file);

/* Scheduled results are numbered from here, so that they never take a planned backtest's place. */
#define FIRST_SCHEDULED_RESULT 100001

/* Bars that a schedule read. */
Name bars_file(const char *sha256);

/* In the run's latest attempt. */
Name latest_file(const Run *run, const char *file);

#define attempt_count(run) ((gsize)(run)->attempts->len)

/* Returns the bars with that hash: a schedule's, from the run's directory, or else a snapshot. Free
 * with bars_free(). */
Bars *run_load_bars(const Run *run, const char *sha256, GError **error);

/* Free with result_free(). */
Result *run_read_result(const Run *run, gsize number, GError **error);

bool run_write_result(Run *run, gsize number, const Result *result, GError **error);
