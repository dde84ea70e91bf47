/* Makes a sweep or goes on with one, and prints it. */
#pragma once

#include "pipeline/run/run.h"

/* As pipeline_sweep(), after any work that the run still has. Returns the exit status. */
int sweep_and_print(Run *run, gsize number, json_t *axes);
