/* Questions to a person at a terminal. */
#pragma once

#include "base/error.h"

/* Shows `question` on standard error, and returns the line that is typed, without the space around
 * it. The end of the input is an error. Free with g_free(). */
char *terminal_ask(const char *question, GError **error);

/* The same, and what is typed is not shown. */
char *terminal_ask_secret(const char *question, GError **error);
