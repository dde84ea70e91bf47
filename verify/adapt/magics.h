/* What a notebook adds to Python. */
#pragma once

#include "verify/syntax/tree.h"

/* Starts the line before each of a notebook's cells, with the cell's number after it. */
#define CELL_MARK "# %% cell "

/* Returns `code` without its harmless commands, such as `%matplotlib inline`, and with as many
 * lines; or NULL if it has none. Free with g_free(). */
char *magics_remove(const char *code);

/* A notebook runs each cell alone, so a string that spans cells would hide code from the gate. */
void magics_check_cells(const Tree *tree, Verdict *verdict);
