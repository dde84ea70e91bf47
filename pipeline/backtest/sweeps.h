/* A run's sweeps, kept as sweeps/N.json. results/sweep/sweep.h says what one holds. */
#pragma once

#include "pipeline/run/run.h"

/* Returns them oldest first, without any whose file has changed. The caller frees the array. */
json_t *sweeps_of(const Run *run);

/* Returns the one that was created as `record`, which may be NULL, or NULL. The caller frees it. */
json_t *sweeps_find(const Run *run, const json_t *record);

/* Returns the run's sweeps and those of its results that are trials. The caller frees the array. */
json_t *run_records(const Run *run);

/* Judges the sweep that chose that result again, as the result's verdict has changed. */
bool sweeps_judge_again(Run *run, gsize result, GError **error);

json_int_t sweeps_next_number(const Run *run);

/* Gives the sweep its verdict, and writes it. */
bool sweeps_store(Run *run, json_t *record, GError **error);
