#include "execute/remote/message.h"

#include <string.h>

GString *message_start(json_t *header)
{
    g_autofree char *line = header ? json_dumps(header, JSON_COMPACT) : NULL;
    json_decref(header);
    return line ? g_string_append_c(g_string_new(line), '\n') : NULL;
}

json_t *message_read_header(GBytes *message, gsize *rest)
{
    gsize size = 0;
    const char *data = g_bytes_get_data(message, &size);
    const char *newline = size > 0 ? memchr(data, '\n', MIN(size, LARGEST_HEADER)) : NULL;
    gsize length = newline ? (gsize)(newline - data) : size;
    *rest = MIN(length + 1, size);
    return length > 0 && length < LARGEST_HEADER
               ? json_loadb(data, length, JSON_REJECT_DUPLICATES, NULL)
               : NULL;
}
