/* The stages. Each reads the run's files and writes its own, and skips what is already there. */
#pragma once

#include "pipeline/run/approval.h"

bool stage_ingest(Run *run, const Approver *approver, GError **error);
bool stage_research(Run *run, const Approver *approver, GError **error);
bool stage_generate(Run *run, const Approver *approver, GError **error);
bool stage_verify(Run *run, const Approver *approver, GError **error);
bool stage_approve(Run *run, const Approver *approver, GError **error);
bool stage_execute(Run *run, const Approver *approver, GError **error);
