/* A schedule's entry in its run's manifest, under "schedules". It is the record, and the store
 * follows it: a tick writes its files, then the manifest, and then tells the store. Whatever a
 * crash cuts short is either not in the manifest, and is done again, or is found by record_sync().
 *
 * An entry is the schedule as docs/schedules.md gives it, without "forward", and with "state":
 *   plan, trials            what each backtest is made from
 *   counts_payouts          as in its backtest's plan
 *   since, approved, added  as in results/forward/forward.h
 *   resumed                 the last bar when it was added again, if it was
 *   revision                rises with each change to the entry
 *   bars, arrived           the hash of the last bars seen, and when they last grew
 *   tested_end, ends_lines  the last bar of the last backtest; as in market/data/growing.h
 *   fallen_from             the peak of the last drawdown that was told
 *   files                   the names of its "forward" record, "trades", "backtest", "events"
 *                           and "checked", which is as in execute/lookahead/cleared_bars.h
 *   kept                    [{"number", "bytes", "bars": [SHA256...]}...], its results */
#pragma once

#include "base/json.h"
#include "pipeline/run/run.h"
#include "results/result.h"

/* Borrowed; NULL if there is none. */
json_t *record_find(const Run *run, const char *id);

json_t *record_state(const json_t *entry);

/* The entry's file with that role. Returns NULL without an error if it has none yet. The caller
 * frees what this and the next two return. */
GBytes *record_read(const Run *run, const json_t *entry, const char *role, GError **error);

/* The same, for JSON. */
json_t *record_read_json(const Run *run, const json_t *entry, const char *role, GError **error);

/* Returns the schedule as a run's document has it. */
json_t *record_document(const Run *run, const json_t *entry);

/* Whether a file of the run is one that schedules write and remove. */
bool record_owns_file(const char *name);

/* The state's "kept", borrowed. */
json_t *record_kept(const json_t *entry);

/* Returns the numbers of the run's scheduled results, rising. Free with g_array_unref(). */
GArray *record_list_results(const Run *run);

/* What each backtest of a schedule is made from, and what a result was. Free with plan_free(). */
Plan *record_plan(const json_t *entry);
Plan *result_plan(const Run *run, const Result *result);
