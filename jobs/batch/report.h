/* How a batch ended, as `rbi batch --json` prints it. docs/reference/commands.md lists the fields.
 */
#pragma once

#include "jobs/batch/setup.h"

/* Reads each entry's run afresh, after bringing its verdicts up to date. Without a `setup`, every
 * result of a run's latest code is ranked. Free with json_decref(). */
json_t *report_new(GPtrArray *entries, const Setup *setup);

/* The first error stands. */
void report_set_error(json_t *report, const char *stage, const char *message);

json_int_t report_count(const json_t *report, State state);

int report_exit_status(const json_t *report);
