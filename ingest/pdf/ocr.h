/* Reads a scanned page with tesseract's library, which is optional and so loaded at run time. */
#pragma once

#include "ingest/pdf/canvas.h"

typedef struct Ocr Ocr;

/* `languages` are tesseract's names, as in "eng+deu". Returns NULL if the library or their data
 * is missing. The result lives as long as the program. */
Ocr *ocr_start(const char *languages);

/* Returns the page's lines. Free with g_ptr_array_unref(). */
GPtrArray *ocr_read(Ocr *ocr, PopplerPage *page);
