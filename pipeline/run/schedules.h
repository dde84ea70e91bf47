/* A schedule's entry in its run's manifest, under "schedules". It is the record, and the store
 * follows it: a tick writes its files, then the manifest, and then tells the store. Whatever a
 * crash cuts short is either not in the manifest, and is done again, or is found by
 * schedule_sync().
 */
#pragma once

#include "pipeline/run/run.h"
#include "results/result.h"

/* Borrowed; NULL if there is none. */
Schedule *run_schedule(const Run *run, const char *id);

/* The entry's file with that role. Returns NULL without an error if it has none yet. The caller
 * frees what this and the next two return. */
GBytes *scheduled_read(const Run *run, const Schedule *entry, const char *role, GError **error);

/* The same, for JSON. */
json_t *scheduled_read_json(const Run *run, const Schedule *entry, const char *role,
                            GError **error);

/* Returns the schedule as a run's document has it. */
json_t *scheduled_document(const Run *run, const Schedule *entry);

/* Whether a file of the run is one that schedules write and remove. */
bool scheduled_owns_file(const char *name);

/* Returns the numbers of the run's scheduled results, rising. Free with g_array_unref(). */
GArray *scheduled_list_results(const Run *run);

/* What each backtest of the schedule is made from. Free with plan_free(). */
Plan *scheduled_plan(const Schedule *entry);
