/* A schedule's data: what it held at the last look, and what it holds now. */
#pragma once

#include "base/warnings.h"
#include "jobs/schedule/draft.h"

typedef struct {
    Bars *held, *bars;  /* at the last look, and now */
    char *sha256;       /* of `bars` */
    Warnings *warnings; /* for the result */
} Feed;

/* Returns the entry's data as it is now, read as its backtest's was. `ends_lines` is as in
 * Manner. Free with bars_free(). */
Bars *feed_fetch(const Schedule *entry, bool *ends_lines, Warnings *warnings, GError **error);

/* Reads the data of the draft's entry, and notes in the draft whether it is stale. `*feed` starts
 * as zeros. Free with feed_clear(), after a failure too. */
bool feed_read(Feed *feed, const Run *run, Draft *draft, GError **error);

void feed_clear(Feed *feed);

static inline gint64 last_time(const Bars *bars)
{
    return bars->time[bars->count - 1];
}
