/* What a notebook adds to Python. */
#pragma once

#include "verify/syntax/tree.h"

/* Starts the line before each of a notebook's cells, with the cell's number after it. */
#define CELL_MARK "# %% cell "

/* Returns `code` without its harmless commands, such as `%matplotlib inline`, and with as many
 * lines; or NULL if it has none. Free with g_free(). */
char *magics_remove(const char *code);

/* Refuses what a notebook would read differently from Python, such as code that spans two cells. */
void magics_check_cells(const Tree *tree, Verdict *verdict);
