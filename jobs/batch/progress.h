/* What a batch says on standard error while it works. No verdict is given, since none is known
 * until all the trials are. */
#pragma once

#include "jobs/batch/dispatcher.h"

typedef struct {
    const Dispatcher *dispatcher;
    bool is_watching;
    gint64 last_told;
} Progress;

void progress_tell_start(Progress *progress, const char *path);

/* Those that cannot be used, and were not told of before. */
void progress_tell_bad_lines(Progress *progress);

void progress_tell_end(const Entry *entry, void *progress);

/* Call it as often as you like. */
void progress_show(Progress *progress);
