/* The stages. Each reads the run's files and writes its own, and skips what is already there. */
#pragma once

#include "pipeline/names.h"
#include "pipeline/pipeline.h"

bool stage_ingest(Run *run, const Approver *approver, GError **error);
bool stage_research(Run *run, const Approver *approver, GError **error);
bool stage_generate(Run *run, const Approver *approver, GError **error);
bool stage_verify(Run *run, const Approver *approver, GError **error);
bool stage_approve(Run *run, const Approver *approver, GError **error);
bool stage_execute(Run *run, const Approver *approver, GError **error);

/* Adds those of `warnings` that the run does not have yet, since a stage may run twice. */
void run_add_warnings(Run *run, const json_t *warnings);

/* Whether the attempt's approval is intact, and is for exactly that attempt's code. */
bool attempt_is_approved(const Run *run, gsize number);

/* Returns what an Approver is shown of the latest code. Free with json_decref(). */
json_t *approval_dossier(const Run *run, GError **error);

bool approval_record(Run *run, Decision decision, const char *method, const char *user,
                     GError **error);

/* Returns the spec as a request for code gets it. Free with g_free(). */
char *spec_for_model(const Run *run, GError **error);

/* Whether `parent` can be revised with `words`; and, for the new run, what it starts from. */
bool revision_check(const Run *parent, const char *words, GError **error);
bool revision_inherit(Run *run, const Run *parent, const char *words, GError **error);

/* Makes the trials of `parent` count toward the new run's verdict, and inherits nothing else. */
void revision_link(Run *run, const Run *parent);
