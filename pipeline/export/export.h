/* Runs in forms that other programs read. The caller frees the bytes, which a NUL follows. */
#pragma once

#include "pipeline/run/run.h"
#include "results/result.h"

/* Returns the result of `document` that `number` names, or its latest for NULL. Free with
 * result_free(). */
Result *export_choose_result(const json_t *document, const char *number, GError **error);

/* Returns CSV with one row for each result of `runs`, and one for a run that has none. */
GBytes *export_results_csv(const json_t *runs);

/* Returns the result's "trades", "equity" or "weights", as CSV with its verdict and checks on each
 * row. */
GBytes *export_ledger_csv(const Run *run, const Result *result, const char *format, GError **error);

/* Returns a Python file that holds the result's code, settings and bars, and repeats it on plain
 * backtesting.py. A portfolio's gives its weights. */
GBytes *export_script(const Run *run, const Result *result, GError **error);

/* Writes `bytes` where the user asked: to a file, atomically, or into a pipe or a device. */
bool export_save(const char *path, GBytes *bytes, GError **error);

/* Appends the fewest digits, from 15, that read back exactly, or nothing for NaN. */
void export_append_number(GString *text, double value);
