/* Tells "momen-tum" from "long-short" at a line end, by how the document spells them elsewhere. */
#pragma once

#include "ingest/pdf/page.h"

/* Returns the set of whole words in the lines of each Page in `pages`.
 * Free with g_hash_table_unref(). */
GHashTable *hyphens_collect_words(const GPtrArray *pages);

/* Whether `text` ends in the middle of a word that `next` finishes. If so, and the hyphen is no
 * part of the word, it is taken off `text`. */
bool hyphens_join(GString *text, const char *next, GHashTable *words);
