/* Holds a value to its row in base/settings.h. */
#pragma once

#include "base/settings.h"

#define LONGEST_SETTING 1000 /* in bytes, for a number with its unit, or a spec */
#define MOST_TEXTS 20

/* Returns `given`, which may be text as a person typed it, in the form that a request holds: a
 * real, a boolean, a word, a spec, or a distance such as "0.8pips". What is inside an object is not
 * checked. The error is only the advice, for the caller to put the setting's name before. Free with
 * json_decref(). */
json_t *setting_read(const Setting *setting, const json_t *given, GError **error);

/* Whether `text` could name a class or a parameter. */
bool settings_is_name(const char *text);
