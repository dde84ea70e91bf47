/* Markdown, without what its rendered form does not show. Not cmark or md4c, which take many
 * seconds on hostile brackets, and do not say which HTML is hidden. */
#pragma once

#include "base/warnings.h"

/* Leaves out comments and hidden HTML, except inside code. Free with g_free(). */
char *markdown_visible(const char *text, Warnings *warnings);
