/* A Jupyter notebook as one script, and the way back from its lines to the cells. */
#pragma once

#include "base/json.h"

/* Whether a file's name, or else its text, is a notebook's. */
bool notebook_is(GBytes *text, const char *name);

/* Whether a file's name is a script's or a notebook's, and so not that of a source in words. */
bool name_is_of_code(const char *name);

/* Returns the code cells, each after a comment with its number. Errors call the file `name`. The
 * caller frees the bytes. */
GBytes *notebook_code(GBytes *text, const char *name, GError **error);

/* Gives each of the findings on `code` its "cell" and "cell_line", if that came from a notebook. */
void notebook_place_findings(json_t *findings, const char *code);
