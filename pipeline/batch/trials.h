/* The best of a batch was picked from all of it, so each of its verdicts counts every strategy that
 * any batch has tested on the same bars. The count is written into the runs, and so holds wherever
 * they are shown, swept or revised. It never falls. */
#pragma once

#include "pipeline/run.h"

/* `bars` is an array of hashes of snapshots. Returns -1 on failure. */
json_int_t trials_count(json_t *bars, GError **error);

/* The run's "earlier_trials", raised to what batches have by now tested in other runs. */
json_int_t trials_of_others(const Run *run);

/* Before and after a run is advanced, by whatever command. The first notes the other runs' trials
 * in its manifest. The second takes back every verdict on its bars that no longer holds, its own
 * too. Neither does anything for a run that is not a batch's. */
bool trials_note_earlier(Run *run, GError **error);
bool trials_review_verdicts(Run *run, GError **error);

/* Judges again every result that those of the runs `ids` have on `bars`, if it counted too few,
 * and takes back any other run's verdict that no longer holds. */
bool trials_update(json_t *ids, json_t *bars, GError **error);
