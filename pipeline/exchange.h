/* A run's questions to the model. Every request and answer is kept, and a whole answer is never
 * asked for twice. While the latest question has no answer, the manifest's "unanswered" says why.
 */
#pragma once

#include "generate/generate.h"
#include "pipeline/meter.h"
#include "pipeline/run.h"

typedef struct {
    Model model;
    Run *run;
    Endpoint *endpoint;
    char *prompt_sha256; /* of the question under way */
    const char *purpose;
    Meter meter;
} Exchanges;

/* Give `&exchanges->model` to generate/. Free with exchanges_free(). */
Exchanges *exchanges_new(Run *run, GError **error);

void exchanges_free(Exchanges *exchanges);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Exchanges, exchanges_free)

/* Returns {"url", "asked", "answered", "requests", "prompt_tokens", "completion_tokens",
 * "reasoning_tokens"}. Tries that failed count too, since they may be billed. */
json_t *exchanges_summary(const Run *run);
