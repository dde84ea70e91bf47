/* The text of one cell. Free each result with g_free(). */
#pragma once

#include "base/error.h"

/* Returns the cell as clean UTF-8 on one line. */
char *cell_text(const char *cell);

/* The same, short enough to quote in a message. */
char *cell_excerpt(const char *cell);

/* Returns the first few of `cells`, with commas between, and how many more there are. */
char *cell_list(const GPtrArray *cells);

/* Returns the cell for a parser: without accents, with ASCII for full-width forms, odd spaces,
 * minus signs and apostrophes, and with $ for any currency sign. One that is too long to be a
 * name, a date or a number gives "". */
char *cell_fold(const char *cell);

/* Returns a column's name for comparing: "1. Adj_Close" gives "adjclose". */
char *cell_key(const char *cell);

/* Returns a constant `pattern`, compiled once, and never freed. */
const GRegex *cell_pattern(const char *pattern);

/* Whether that key matches the regular expression. */
bool cell_key_matches(const char *cell, const char *pattern);

/* Whether the cell says that there is no value: "", "null", "n/a" and the like. */
bool cell_is_missing(const char *cell);

/* Reads True, yes or Y as 1, and False, no or N as 0, in any case. */
bool cell_parse_flag(const char *cell, double *value);
