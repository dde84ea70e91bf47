/* A run, for a terminal. */
#pragma once

#include "pipeline/run/run.h"
#include "results/result.h"

void print_result(const Result *result);

/* Prints the findings, the results whose number is above `known`, and where the run is kept. */
void print_run(const Run *run, const json_t *document, json_int_t known);
