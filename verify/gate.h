/* The gate: decides from its text alone whether a strategy may run. It refuses what it does not
 * know, and what it cannot read. */
#pragma once

#include "verify/common/verdict.h"
#include "verify/policy/describe.h"

/* Never returns NULL. `code` may hold any bytes. Free with verdict_free(). */
Verdict *gate_check(const char *code, gsize length);

/* The same, and sets `*tree` to the code's, or to NULL if it cannot be read. Free that with
 * tree_free(). */
typedef struct Tree Tree;
Verdict *gate_check_and_keep(const char *code, gsize length, Tree **tree);
