/* The different sources of a batch, in the order in which it met them, and how each stands. */
#pragma once

#include "jobs/batch/setup.h"

typedef struct {
    json_t *item;       /* line.h */
    json_t *duplicates; /* the other items that are the same source */
    char *run, *message;
    State state;
    bool needs_model; /* it has no code yet */
    bool has_failed_before;
    bool is_due; /* it is still to be given to a worker */
    bool is_active;
    bool is_skipped, is_reused, was_told;
    gint64 not_before;
} Entry;

/* Returns an empty array of Entry. */
GPtrArray *entries_new(void);

/* Adds those of `items` that are new, as earlier batches left them. Drops any entry that is no
 * longer among them and has no run. */
bool entries_take(GPtrArray *entries, json_t *items, const Setup *setup, GError **error);

/* Adds a run that no list names. */
void entries_add_run(GPtrArray *entries, const Run *run);

/* Reads how its run stands, if it has one. `setup` may be NULL, as for state_of(). */
void entry_refresh(Entry *entry, const Setup *setup);

void entry_set_message(Entry *entry, const char *message);

gsize entries_count(const GPtrArray *entries, State state);

/* Returns the runs that await a decision, a batch's or not, oldest first, without the declined and
 * those of the service's accounts. */
GPtrArray *entries_find_waiting(GError **error);
