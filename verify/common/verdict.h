/* What the gate makes of a strategy. */
#pragma once

#include "base/file.h"
#include "base/json.h"

/* Longer code gets a failing verdict without being parsed. */
#define GATE_MAX_BYTES (256 * KIB)

typedef struct Verdict Verdict;

/* True unless a finding is of high or medium severity. */
bool verdict_passes(const Verdict *verdict);

/* Returns {"verdict", "findings", "capabilities"}. Findings are in source order, with lines and
 * columns counted from 1. Capabilities are plain sentences. The caller frees it. */
json_t *verdict_to_json(const Verdict *verdict);

void verdict_free(Verdict *verdict);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Verdict, verdict_free)
