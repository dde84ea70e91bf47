/* Other people's text: decoded, and made safe to show. Free each result with g_free(). */
#pragma once

#include "base/error.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf" /* in UTF-8 */

/* The size of the one that starts `text`, or 0. */
gsize text_mark_size(const char *text, gsize length);

/* The static name of the UTF-16 that a file's first bytes are in, or NULL if they are in none. */
const char *text_wide_encoding(const char *data, gsize size);

/* Returns a text file's bytes as UTF-8 with \n line ends. Reads UTF-8, UTF-16 and, failing those,
 * Windows-1252. A binary file is an error that calls it `name`. */
char *text_decode(GBytes *bytes, const char *name, GError **error);

/* Returns `text` as valid UTF-8 that cannot steer a terminal or reorder what is read: without
 * escape sequences, control characters other than \n and \t, bidirectional controls, tag
 * characters or secrets. `length` may be -1. */
char *text_clean(const char *text, gssize length);

/* The same, on one line of at most `characters`, for quoting inside a message. */
char *text_excerpt(const char *text, glong characters);

/* Parses a plain decimal number within a range. The error calls it `name`. */
bool text_to_number(const char *text, const char *name, double minimum, double maximum,
                    double *value, GError **error);

/* The same for a whole number. If `text` is NULL, `*count` keeps its default. */
bool text_to_count(const char *text, const char *name, gint64 fewest, gint64 most, gint64 *count,
                   GError **error);

/* The line breaks in the first `length` bytes. */
int text_count_breaks(const char *text, gsize length);
