/* What a sweep has done so far, kept in its run's directory until it ends, so that it can go on
 * after a kill. The first line is its head, and each other is a note from sweep_note().
 *
 *   {"record": {the keys of a sweep up to "axes"}, "started": TIME, "results": the run's, then} */
#pragma once

#include "pipeline/run/run.h"

typedef struct Journal Journal;

/* Opens the journal of the sweep that `key` names, or starts one. `key` must differ wherever a
 * point could. A `record` that was begun before gets its "created" and "based_on" back. Free with
 * journal_free(). */
Journal *journal_open(const Run *run, const char *key, json_t *record, GError **error);

void journal_free(Journal *journal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Journal, journal_free)

/* Those from before it was opened, borrowed. A line that a kill cut short is not among them. */
const json_t *journal_notes(const Journal *journal);

/* Takes `note`. If it cannot be written, that point is only run again. */
void journal_add(Journal *journal, json_t *note);

/* Both remove a journal; the second that of `record`, if it has one. */
void journal_discard(const Journal *journal);
void journal_remove(const Run *run, const json_t *record);

/* Returns the head of the one that was started last, or NULL. The caller frees it. */
json_t *journal_latest(const Run *run);

/* For each sweep that has a journal and is not among `records`, adds a record of each point that it
 * tried, with the keys that make a trial. */
void journal_add_trials(const Run *run, json_t *records);
