/* Takes one source of a batch as far as it will go. A source has one run, for ever: its ID is in
 * the store before its directory exists, and other setups add results to it. */
#pragma once

#include "jobs/batch/setup.h"

typedef enum {
    FAULT_NONE,
    FAULT_QUESTION, /* only one question is known to have gone unanswered */
    FAULT_MODEL,    /* it would hit every source that needs the model */
    FAULT_MACHINE,  /* it would hit every source */
} Fault;

/* Returns this, for the caller to free:
 *
 *   {"state": State, "message": "...",
 *    "is_busy": true,    another process has it, so ask again later
 *    "was_done": true,   another process has brought it to that state
 *    "is_reused": true,  code from an earlier batch was tested on this setup
 *    "fault": Fault} */
json_t *work_on(const json_t *item, const Setup *setup);

/* Returns the source's run, or NULL if it has none yet. `id` may be NULL. */
Run *work_find_run(const char *id);

/* Returns why the run is not done, or NULL if it does not say. Free with g_free(). */
char *work_describe_stop(const Run *run);
