/* A batch's report, for people. */
#pragma once

#include "base/json.h"

/* Prints the report of jobs/batch/report.h, or with --json the document. Returns the exit
 * status. */
int print_batch(const json_t *report);
