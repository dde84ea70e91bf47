/* Collects what was kept from the model, for one warning however many places there are. */
#pragma once

#include "base/warnings.h"

/* Start with `g_auto(Hidden) hidden = {0}`. */
typedef struct {
    const char *unit; /* of `number`: "page" or "line" */
    gsize number, last, places;
    char *example; /* the start of the longest */
    gsize example_length;
} Hidden;

/* Notes hidden `text` on that page or line. `length` may be -1. NULL and blank text are ignored. */
void hidden_add(Hidden *hidden, const char *unit, gsize number, const char *text, gssize length);

/* Adds a hidden_text warning that says `what` was left out, if anything was. */
void hidden_warn(const Hidden *hidden, const char *what, Warnings *warnings);

void hidden_clear(Hidden *hidden);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Hidden, hidden_clear)
