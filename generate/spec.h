/* The spec: a strategy's rules in words, between the source and the code. */
#pragma once

#include "base/warnings.h"

/* In `form`, each rule, instrument and claim has a "quote", a "where" and a "support", and "quotes"
 * has those three for each of the other terms. The support is "quoted" if rbi found the quote in
 * the source; else "not_in_source", "none", or "revision" for the user's own change.
 * docs/reference/models.md lists the keys. */
typedef struct {
    json_t *form;  /* NULL if the answer was not in the form asked for */
    char *text;    /* for people */
    char *refusal; /* why there is no spec, as the cause of an error; NULL if there is one */
} Spec;

/* Never returns NULL: rules in another form are kept as plain text. Warns of quotes that are not in
 * `source`. Free with spec_free(). */
Spec *spec_parse(const char *answer, const char *source, Warnings *warnings);

/* Whether `answer` starts out as the form, and is not JSON. */
bool spec_is_garbled(const char *answer);

void spec_free(Spec *spec);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Spec, spec_free)

/* Whether the last revision in `form` may need other data or leverage, and `answer` does not say.
 */
bool spec_lacks_changes(const json_t *form, const char *answer);

/* Makes in `form` the changes that a revision's `answer` gives beside its code. */
void spec_revise(json_t *form, const char *answer);

/* Removes the claims, their period, and their figures wherever else they stand. */
void spec_drop_claims(json_t *form);

/* Returns a form as text for people. Free with g_free(). */
char *spec_render(json_t *form);

/* The same for a request for code, which gets neither the source's own words nor anything of what
 * it claims. The second is for a spec in plain text. Free with g_free(). */
char *spec_render_for_model(json_t *form);
char *spec_strip_claims(const char *plain);
