/* The gate: decides from its text alone whether a strategy may run. It refuses what it does not
 * know, and what it cannot read.
 *
 * A module may only stand before a dot, so every use of a member is seen. Attributes of other
 * values are judged by name, and a script can make any public name look like a column. So safety
 * rests on the list of refused attributes, which tests/e2e/test_gate_allowlist.py holds to the
 * runtime.
 *
 *   to allow a module or a member      policy/modules.c
 *   to refuse or restrict a member     policy/restrictions.c
 *   to allow or refuse an attribute    policy/attributes.c, or package_attributes.c
 *   to let removed code hold a name    adapt/harmless.c, and tests/verify/dropped.cases
 *   to add a check                     checks/check_NAME.c, which the build finds
 *
 * Add a case to tests/verify/hostile.cases, and a look-alike to honest.cases. */
#pragma once

#include "verify/common/verdict.h"
#include "verify/policy/describe.h"

/* Never returns NULL. `code` may hold any bytes. Free with verdict_free(). */
Verdict *gate_check(const char *code, gsize length);

/* The same, and sets `*tree` to the code's, or to NULL if it cannot be read. Free that with
 * tree_free(). */
typedef struct Tree Tree;
Verdict *gate_check_and_keep(const char *code, gsize length, Tree **tree);
