/* What a route takes, from a JSON body, a form or a query: the rows of some tables of settings.
 * Anything else is refused. `tables` ends in NULL. */
#pragma once

#include "base/settings.h"

bool fields_check(const Setting *const *tables, json_t *input, GError **error);

bool fields_is_text(const Setting *const *tables, const char *name);

/* Adds the members of `object` that are not null. One that `input` has already is an error. */
bool fields_add_object(json_t *input, json_t *object, GError **error);

/* Adds a value that came as text, as its field's type if it reads as that. */
bool fields_add_text(const Setting *const *tables, json_t *input, const char *name,
                     const char *text, gsize size, GError **error);

/* Returns the fields of `table` that `input` has, as setting_read() gives them. `input` has passed
 * fields_check(). Free with json_decref(). */
json_t *fields_read(const Setting *table, const json_t *input);
