/* What a schedule keeps on the disk, so that years of ticks cost no more than the first few. */
#pragma once

#include "pipeline/run/run.h"
#include "results/result.h"

/* Adds a result of `bytes` to those that the entry keeps, and lets the oldest go. */
bool retention_add(Schedule *entry, const Result *result, gsize bytes, GError **error);

/* Takes what no schedule needs out of the manifest. The files stay until the next change, for
 * whoever has just read the old manifest. */
void retention_unlist_unneeded(Run *run);

/* Removes the schedules' files that the manifest of the locked run does not list. */
void retention_remove_unlisted(const Run *run);
