/* Reads strings, comments, names, numbers and indentation by CPython's rules.
 *
 * tree-sitter is built for editors, and is lenient in just these places. So it never sees them:
 * it gets a masked copy of the code, and its statements must then fall on the lines found here. */
#pragma once

#include "verify/common/findings.h"

/* Where a statement starts, and inside how many indented blocks. */
typedef struct {
    guint start;
    guint depth;
} LogicalLine;

typedef struct {
    /* The code at the same offsets. Comments and line breaks inside a statement are spaces, and
     * the text of strings is question marks. The expressions of f-strings remain. */
    char *masked;
    GArray *lines; /* of LogicalLine */
} Scan;

/* `code` is valid UTF-8 without a NUL inside. Returns NULL after adding a finding.
 * Free with scan_free(). */
Scan *scan_code(const char *code, Verdict *verdict);

void scan_free(Scan *scan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scan, scan_free)
