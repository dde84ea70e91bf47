/* A batch's list or folder, read once or again and again. */
#pragma once

#include "base/json.h"

typedef struct Reader Reader;

/* `path` may be "-" unless it is watched. Free with reader_free(). */
Reader *reader_new(const char *path, bool is_watching, GError **error);

/* Returns the items (line.h) as they are now, each with a "key" or a "problem", and those of a list
 * with their "line". While watching, it leaves out whatever may be half written. */
json_t *reader_read(Reader *reader, GError **error);

void reader_free(Reader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reader, reader_free)

/* Whether the item's file, if it has one, still holds what its key names. */
bool item_is_unchanged(const json_t *item);
