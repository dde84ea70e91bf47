/* What a schedule has to tell: {"id", "type", "timestamp", "schedule", "run", "strategy", "source",
 * "summary", "data"}. The caller frees the JSON that it gets. */
#pragma once

#include "jobs/schedule/draft.h"
#include "results/forward/forward.h"

/* The same `type` and `key` give the same ID, so an event that is found twice is sent once. Takes
 * `data`. */
json_t *event_new(const Schedule *entry, const char *type, const char *key, const char *summary,
                  json_t *data);

/* These add to a draft the events that a new forward record calls for, and that were not told
 * before. `signal` is one of `record`. `earlier` is the record of the last look, or NULL. */
void announce_signal(Draft *draft, json_t *signal, const json_t *record, const json_t *earlier);

void announce_drawdowns(Draft *draft, const Forward *forward);
