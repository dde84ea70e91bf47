/* Adds to a draft the events that a new forward record calls for, and that were not told before. */
#pragma once

#include "jobs/schedule/draft.h"
#include "results/forward/forward.h"

/* `signal` is one of `record`. `earlier` is the record of the last look, or NULL. */
void announce_signal(Draft *draft, json_t *signal, const json_t *record, const json_t *earlier);

void announce_drawdowns(Draft *draft, const Forward *forward);
