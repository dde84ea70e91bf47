/* Other people's text: decoded, and made safe to show. Free each result with g_free(). */
#pragma once

#include "base/error.h"

/* The size of the UTF-8 byte order mark that starts `text`, or 0. */
gsize text_mark_size(const char *text, gsize length);

/* Returns a text file's bytes as UTF-8 with \n line ends. Reads UTF-8, UTF-16 and, failing those,
 * Windows-1252. A binary file is an error that calls it `name`. Detectors such as uchardet and
 * ICU misread short texts that this rule gets right. */
char *text_decode(GBytes *bytes, const char *name, GError **error);

/* The same for a file that grows. Each line is decoded by itself, so that one in another encoding,
 * or half a character, does not change how the others read. */
char *text_decode_lines(GBytes *bytes, const char *name, GError **error);

/* The encoding of a file that is read in blocks: the `stated` one, or the UTF-16 that its `start`
 * is in. With NULL it agrees with ASCII, and any part of it can go to text_decode_part(). */
const char *text_encoding(const char *stated, const char *start, gsize size);
char *text_decode_part(const char *part);

/* The name of the UTF-16 whose byte order mark starts `data`, or NULL. */
const char *text_marked_utf16(const char *data, gsize size);

/* Turns successive blocks into UTF-8. Start from {0}. */
typedef struct {
    GIConv converter;
} TextDecoder;

/* Starts, or starts again. Returns false if there is no such encoding. */
bool text_decoder_start(TextDecoder *decoder, const char *encoding);

/* Returns how many bytes it put in `text`, and leaves in `*size` how many it did not read: for lack
 * of room, or because they are not a whole character. */
gsize text_decoder_convert(TextDecoder *decoder, const char *data, gsize *size, char *text,
                           gsize room);

void text_decoder_clear(TextDecoder *decoder);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TextDecoder, text_decoder_clear)

/* Returns `text` as valid UTF-8 that cannot steer a terminal or reorder what is read: without
 * escape sequences, control characters other than \n and \t, bidirectional controls, tag
 * characters or secrets. `length` may be -1. */
char *text_clean(const char *text, gssize length);

/* The same, on one line of at most `characters`, for quoting inside a message. */
char *text_excerpt(const char *text, glong characters);

/* The same as an argument, with nothing to free. It lasts to the end of the statement, and has at
 * most 200 characters. */
#define EXCERPT(words, characters) SHORT(text_excerpt(words, MIN(characters, 200)))

/* The same for any new text of up to that length, which it frees. */
#define SHORT(new_text) text_take(new_text).text

typedef struct {
    char text[4 * 200 + 1];
} ShortText;

ShortText text_take(char *text);

/* Parses a plain decimal number within a range. The error calls it `name`. */
bool text_to_number(const char *text, const char *name, double minimum, double maximum,
                    double *value, GError **error);

/* The same for a whole number. If `text` is NULL, `*count` keeps its default. */
bool text_to_count(const char *text, const char *name, gint64 fewest, gint64 most, gint64 *count,
                   GError **error);

/* The line breaks in the first `length` bytes. */
int text_count_breaks(const char *text, gsize length);
