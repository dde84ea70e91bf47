/* Which characters this machine can draw. One that it cannot leaves no ink, however honest. */
#pragma once

#include <poppler.h>
#include <stdbool.h>

typedef enum {
    DRAWS_ALL,     /* the font is in the PDF */
    DRAWS_ASCII,   /* a font of the system stands in for it */
    DRAWS_NOTHING, /* for certain */
} Coverage;

/* Returns a table of the fonts that `document` names but does not embed.
 * Free with g_hash_table_unref(). */
GHashTable *fonts_find_missing(PopplerDocument *document);

Coverage fonts_coverage(GHashTable *missing, const char *name);
