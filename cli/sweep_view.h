/* A sweep, for a terminal. */
#pragma once

#include "pipeline/run/run.h"

/* Prints the verdict, the best points, the folds and the figures on later bars. */
void print_sweep(const Run *run, const json_t *sweep);
