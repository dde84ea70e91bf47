/* Fills the prompts in generate/prompts/. */
#pragma once

#include <stdbool.h>

/* What the code that is asked for must be. */
typedef struct {
    const char *allowlist;
    bool is_portfolio;
} Brief;

/* Returns `template` with its {{placeholders}} replaced. `brief` is NULL if no code is asked for.
 * The tag marks where the untrusted data ends. It is the data's own hash, which the data cannot
 * contain, and it is the same each time, so that a resumed run asks the same question. Free with
 * g_free(). */
char *prompt_fill(const char *template, const char *data, const Brief *brief);
