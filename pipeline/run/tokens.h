/* What a run's questions to the model have cost. */
#pragma once

#include "pipeline/run/run.h"

/* Returns {"url", "asked", "answered", "requests", "prompt_tokens", "completion_tokens",
 * "reasoning_tokens"}. Tries that failed count too, since they may be billed. */
json_t *exchanges_summary(const Run *run);

/* Copies the counts of an answer's "usage" to its entry in the manifest. */
void exchange_note_tokens(json_t *entry, const json_t *usage);
