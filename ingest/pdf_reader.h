/* Runs read-pdf (ingest/pdf/) in the sandbox. Nothing in rbi's own process parses a PDF. */
#pragma once

#include "base/json.h"

/* Returns an array with an object for each page; see page_to_json() in ingest/pdf/main.c. Any
 * field may be missing or false: the reader is as untrusted as the PDF.
 * Free with json_decref(). */
json_t *pdf_reader_run(GBytes *pdf, bool with_ocr, GError **error);
