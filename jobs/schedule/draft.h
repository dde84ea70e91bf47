/* Changes a schedule's entry in its run: see pipeline/run/schedules.h. */
#pragma once

#include "pipeline/run/run.h"
#include "results/result.h"

/* Opens the run to write, and waits a little for whoever has it. */
Run *schedule_lock_run(const char *id, GError **error);

/* A change to one entry, made ready without the run's lock. */
typedef struct {
    Schedule *entry;   /* a copy, to change freely */
    json_t *events;    /* for the outbox */
    GHashTable *files; /* from a name to GBytes */
    Result *result;    /* NULL if there is none; it gets its number at the end */
    GHashTable *result_files;
    bool has_new_record; /* a forward record, which may come without a result */
} Draft;

/* Free with draft_free(). */
Draft *draft_new(const Schedule *entry);

void draft_free(Draft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Draft, draft_free)

/* Takes `bytes`, which replace the entry's file with that role. */
void draft_put(Draft *draft, const char *role, GBytes *bytes);

/* Returns their SHA-256. Free with g_free(). */
char *draft_put_bars(Draft *draft, const Bars *bars);

/* Makes the draft the record, in the locked run, and drops what the schedules no longer keep. */
bool draft_commit(Run *run, Draft *draft, GError **error);

/* Gives the store the locked run, and the events of the entry's last revision. It is harmless to
 * do that twice. */
bool schedule_sync(const Run *run, const Schedule *entry, GError **error);
