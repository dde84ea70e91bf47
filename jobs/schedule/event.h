/* What a schedule has to tell: {"id", "type", "timestamp", "schedule", "run", "strategy", "source",
 * "summary", "data"}. The caller frees the JSON that it gets. */
#pragma once

#include "pipeline/run/manifest.h"

/* The same `type` and `key` give the same ID, so an event that is found twice is sent once. Takes
 * `data`. */
json_t *event_new(const Schedule *entry, const char *type, const char *key, const char *summary,
                  json_t *data);
