/* A PDF from the web. */
#pragma once

#include "ingest/ingest.h"

/* Whether `location` is a URL or names a paper on arXiv, and so is no path. */
bool download_is_link(const char *location);

/* Free with received_free(). */
Received *download_pdf(const char *link, bool is_from_stranger, GError **error);
