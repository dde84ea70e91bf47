/* Whether next() reads a value of a series that later bars would change. False futures show which
 * values those are. Others are then planted in their place, and next() must do just as before. */
#pragma once

#include "execute/lookahead/evidence.h"

typedef enum {
    SERIES_UNKNOWN, /* no false future could be compared */
    SERIES_SETTLED,
    SERIES_UNSETTLED,
} SeriesState;

/* Both add what they find to the evidence, and fail only if the sandbox does. */

/* Tries `bar` with a flat future, a boom and a crash. */
bool series_reads_examine(Evidence *evidence, gsize bar, SeriesState *state, GError **error);

/* Where a series that changed marks rare events, such as swings, examines the bars from one of
 * those until it has settled. Few other bars could show that it is read too soon. */
bool series_reads_follow_events(Evidence *evidence, GError **error);
