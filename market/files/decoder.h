/* A text file's bytes, a block at a time, in an encoding that agrees with ASCII. UTF-16 and any
 * encoding that the user names become UTF-8; all else passes as it is, for cell.h to decode. */
#pragma once

#include "market/containers/container.h"

typedef struct Decoder Decoder;

/* Refuses web pages, PDFs and the like by name. `encoding` may be NULL. Unless `most_bytes` is
 * 0, a plain file counts as no longer than that. Free with decoder_free(). */
Decoder *decoder_open(const Part *part, const char *encoding, gint64 most_bytes, GError **error);

void decoder_free(Decoder *decoder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Decoder, decoder_free)

void decoder_rewind(Decoder *decoder);

/* Returns how many bytes it put in `buffer`: 0 at the end, -1 on failure. `size` is 4 or more. */
gssize decoder_read(Decoder *decoder, char *buffer, gsize size, GError **error);
