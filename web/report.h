/* A run as one HTML page that loads nothing. */
#pragma once

#include "pipeline/run/run.h"

/* Returns the page, open on the result that `number` names, or on the latest for NULL. A run with
 * no result has a page too. A NUL follows the bytes. */
GBytes *report_page(const Run *run, const char *number, GError **error);

/* The same, from what report_content() gave. */
GBytes *report_page_of(const Run *run, const json_t *content);

/* Returns the page's Content-Security-Policy, which is the same for every run: its own script and
 * style by their hashes, and nothing else. A server sends it as a header. Free with g_free(). */
char *report_policy(void);

/* Returns the report's script as a module, for the service's pages. Free with g_free(). */
char *report_module(void);
