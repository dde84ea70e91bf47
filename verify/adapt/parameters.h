/* A strategy's parameters, as far as its text shows them. */
#pragma once

#include "base/json.h"

/* Fails if a key of `params` cannot be a class attribute of `strategy`, or for NULL of any class
 * that might be tested. Where the text leaves doubt, the run itself decides. */
bool parameters_check(const char *code, const char *strategy, const json_t *params, GError **error);

/* Sets the error for a `name` that is no key of `known`, with the key that was probably meant.
 * Returns false. */
bool parameters_refuse(const char *strategy, const char *name, const json_t *known, GError **error);
