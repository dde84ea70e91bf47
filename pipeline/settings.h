/* The limits on how a run may be asked for, at a terminal or over HTTP. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Each is the least, then the most. */
#define CASH_RANGE 0.01, 1e15
#define COMMISSION_RANGE                                                                           \
    -0.1, 0.0999 /* NOLINT(bugprone-macro-parentheses): the library's range                        \
                  */
#define SPREAD_RANGE 0, 0.1
#define MARGIN_RANGE 0.001, 1

#define MOST_PARAMS 100
#define LONGEST_PARAM 1000
#define LONGEST_IDENTIFIER 200
#define MOST_REPAIRS 20

/* Whether `text` could name a class or a parameter. */
static inline bool settings_is_name(const char *text)
{
    return g_utf8_validate(text, -1, NULL) &&
           g_regex_match_simple("^\\w{1," G_STRINGIFY(LONGEST_IDENTIFIER) "}\\z", text, 0, 0);
}
