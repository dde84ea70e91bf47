/* Text that fools the person who approves the code, wherever it stands: in comments too. */
#pragma once

#include "verify/common/findings.h"

/* Adds findings for invisible characters, terminal controls, encoded blobs, and code that is
 * pushed off the screen. `code` may hold any bytes. */
void disguise_find(const char *code, gsize length, Verdict *verdict);
