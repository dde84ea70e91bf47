/* Embedded files with {{name}} slots. */
#pragma once

#include <glib.h>

/* Appends `template` to `out`. `slots` holds names and values by turns, and ends in NULL. There is
 * one pass, so nothing in a value is taken for a slot. */
void template_append(GString *out, const char *template, const char *const *slots);
