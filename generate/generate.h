/* Research turns a source into a spec. The other requests turn the spec into Python. */
#pragma once

#include "base/warnings.h"
#include "generate/prompt.h"
#include "generate/spec.h"
#include "llm/chat.h"

/* The caller does the asking, so that it can record answers and give them again. */
typedef struct {
    char *(*ask)(const Question *question, void *user, GError **error);
    void *user;
    double context_tokens;
} Model;

/* A source that the context cannot hold is read in parts, with a warning. Free with spec_free(). */
Spec *generate_spec(const Model *model, const char *source, Warnings *warnings, GError **error);

/* The model sees only `spec`, never the source. Free with g_free(). */
char *generate_code(const Model *model, const char *spec, const Brief *brief, GError **error);

/* Each is a fresh request, which returns the whole of the new code. A revision makes the last
 * change that `spec` lists. Free with g_free(). */
char *generate_repair(const Model *model, const char *spec, const char *code, const char *fault,
                      const Brief *brief, GError **error);
char *generate_revision(const Model *model, const char *spec, const char *code, const Brief *brief,
                        GError **error);
