/* Puts right where poppler ends words and lines. */
#pragma once

#include "ingest/pdf/glyphs.h"

/* Returns a new array of `glyphs`, in which each line lies in one column and is one layer of
 * text. Their paint must have been looked up. Free with g_array_unref(). */
GArray *breaks_mend(GArray *glyphs);
