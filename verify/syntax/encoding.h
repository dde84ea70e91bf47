/* Bytes that Python and another reader would turn into different text. */
#pragma once

#include "verify/common/findings.h"

/* Whether `code` is UTF-8, claims to be nothing else, and ends its lines in one plain way.
 * If not, adds a finding. */
bool encoding_is_plain(const char *code, gsize length, Verdict *verdict);
