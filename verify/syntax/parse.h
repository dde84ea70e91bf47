/* Reads Python source into a tree. */
#pragma once

#include "verify/syntax/tree.h"

/* `code` may hold any bytes. If it is not a Python program within the gate's limits, adds the
 * reason to `verdict` and returns NULL. A tree is shallow enough to walk by recursion.
 * Free with tree_free(). */
Tree *tree_parse(const char *code, gsize length, Verdict *verdict);
