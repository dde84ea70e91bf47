/* Stops code that would read a clock or a calendar which the bars do not have. */
#pragma once

#include "pipeline/run/run.h"

/* Of the run's latest code, and the data of its latest backtests. */
bool clock_check_run(const Run *run, GError **error);
