/* A run's progress, as a line of JSON for each event, for those who watch it from another process.
 * web/api/schemas.txt gives their forms. */
#pragma once

#include "pipeline/run/run.h"

/* From now on, this process's progress goes to the run's events, and not to standard error. */
void events_record(const Run *run);

/* Returns some of the whole events that follow the byte `*offset`, and moves it past them. Each has
 * an "id", the offset at its end. The caller frees the array. */
json_t *events_read(const char *run, gint64 *offset);
