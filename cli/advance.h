/* Takes a run as far as it will go, and prints it. For the commands that work on one. */
#pragma once

#include "pipeline/pipeline.h"
#include "pipeline/run/approval.h"

/* Gives --approve and --repairs; -1 if there is no --repairs. */
bool advance_read_flags(bool *approves, int *most_repairs, GError **error);

/* The policy under --approve, else a review on a terminal, else NULL. */
const Approver *default_approver(void);

/* Call it after any work on a run: the service removes an account's snapshots that none of its runs
 * has noted. An error that is set already stands. */
void advance_note_disk(const Run *run, GError **error);

/* Returns the exit status. */
int advance_and_print(Run *run, const Approver *approver);

/* The same for a new run, with those two flags added to `submission`. */
int submit_and_advance(Submission *submission, GError **error);
