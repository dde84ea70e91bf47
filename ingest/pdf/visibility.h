/* Finds the glyphs that a reader would not see, by looking for their ink on the drawn page. */
#pragma once

#include "ingest/pdf/glyphs.h"

/* Sets `is_hidden` on glyphs, and `is_unchecked` on the page. `is_picture` says that pictures
 * fill the page, so that its text may be the invisible layer of a scan. */
void visibility_check(GArray *glyphs, const Canvas *canvas, bool is_picture, Page *page);
