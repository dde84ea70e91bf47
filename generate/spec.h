/* The spec: a strategy's rules in words, between the source and the code. */
#pragma once

#include "base/warnings.h"

/* "entry", "exit" and "sizing", ending in NULL. */
extern const char *const SPEC_RULE_KEYS[];

/* In `form`, "entry", "exit" and "sizing" are lists of {"rule", "quote", "where", "support"}.
 * The support is "quoted" if rbi found the quote in the source, else "not_in_source" or "none". */
typedef struct {
    json_t *form;  /* NULL if the answer was not in the form asked for */
    char *text;    /* for people */
    char *refusal; /* why the source holds no testable strategy; NULL if it holds one */
} Spec;

/* Never returns NULL: an answer in another form is kept as plain text. Warns of quotes that are
 * not in `source`. Free with spec_free(). */
Spec *spec_parse(const char *answer, const char *source, Warnings *warnings);

void spec_free(Spec *spec);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Spec, spec_free)

/* Returns a form as text. A request for code gets it without the quotes, which are the source's own
 * words. Free with g_free(). */
char *spec_render(json_t *form, bool with_quotes);
