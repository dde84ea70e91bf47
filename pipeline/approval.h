/* The record of a decision on an attempt's code, and what it is made from. */
#pragma once

#include "pipeline/pipeline.h"

/* Whether the attempt's approval is intact, and is for exactly that attempt's code. */
bool attempt_is_approved(const Run *run, gsize number);

/* Returns what an Approver is shown of the latest code. Free with json_decref(). */
json_t *approval_dossier(const Run *run, GError **error);

/* Writes `user`'s decision on the latest code. The caller has seen that the gate passed it. */
bool approval_record(Run *run, Decision decision, const char *method, const char *user,
                     GError **error);
