/* A PDF from the web. */
#pragma once

#include "base/http.h"
#include "ingest/ingest.h"

/* Whether `location` is a URL or names a paper on arXiv, and so is no path. */
bool download_is_link(const char *location);

/* Free with received_free(). */
Received *download_pdf(const char *link, bool is_from_stranger, GError **error);

/* Returns the base URL in the setting `name`, or else `fallback`, without a final slash.
 * Free with g_free(). */
char *download_base_url(const char *name, const char *fallback);

/* Moves the body out of `response`. A NUL follows it. */
GBytes *download_take_body(HttpResponse *response);
