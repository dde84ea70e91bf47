/* How much of a source is taken. docs/reference/limits.md lists these. */
#pragma once

#include "base/file.h"

/* Of a text or caption file, and of the text that any source yields. */
#define TEXT_LIMIT (8 * MIB)

#define PDF_LIMIT (64 * MIB)

#define HTML_LIMIT (16 * MIB)
#define HTML_DEPTH 512

#define MOST_REDIRECTS 5
#define DOWNLOAD_SECONDS 300
#define STALL_SECONDS 30

static inline bool refuse_long_text(GError **error)
{
    return error_set(error, ERROR_INPUT,
                     "the source's text is larger than the limit of %zu MiB\n"
                     "pass only the part that describes the strategy",
                     TEXT_LIMIT / MIB);
}
