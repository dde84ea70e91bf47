/* Many sources, tested side by side on the same bars. docs/reference/commands.md gives the rules.
 */
#pragma once

#include <signal.h>

#include "jobs/batch/setup.h"
#include "pipeline/run/approval.h"

typedef struct {
    const char *path;     /* a list or a folder */
    const char *language; /* of the videos' captions; may be NULL */
    bool is_watching;
    int jobs;
    gint64 budget; /* tokens; G_MAXINT64 for none */

    /* A signal handler counts in it. One lets answers that are under way arrive; two do not. */
    const volatile sig_atomic_t *interruptions;
} BatchOptions;

typedef struct Batch Batch;

/* Reads the sources, and finds what earlier batches did with them. Borrows both arguments. Free
 * with batch_free(). */
Batch *batch_open(const BatchOptions *options, const Setup *setup, GError **error);

/* Works until nothing more can be done, or while watching until it is interrupted. May be called
 * again. Returns false if it was interrupted, or this machine cannot go on. */
bool batch_work(Batch *batch);

/* Returns the IDs of the runs that await approval, for the caller to free. */
json_t *batch_list_waiting(Batch *batch);

/* Has `approver` decide on one of those, and records that. batch_work() then tests the approved. */
Decision batch_decide(Batch *batch, const char *id, const Approver *approver);

/* Brings the verdicts up to date, and returns the report (report.h), for the caller to free. */
json_t *batch_conclude(Batch *batch);

void batch_free(Batch *batch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Batch, batch_free)
