/* The code that finds a script's price file, which is no longer read. */
#pragma once

#include "verify/adapt/rewrite.h"

/* Puts an empty text in place of a variable's value. */
void rewrite_empty(Rewrite *rewrite, const Node *value);

/* Empties the variables that `path` is built from, where they need os or pathlib. `path` may be
 * NULL. */
void rewrite_path(Rewrite *rewrite, const Node *path);
