/* Regular expressions on bytes that need not be UTF-8. */
#pragma once

/* For a character class, in place of \w, which also takes the bytes that are letters in Latin-1. */
#define ASCII_WORD "A-Za-z0-9_"

/* Returns what the first group of `pattern` matches in `text`, or NULL. Free with g_free(). */
char *pattern_find(const char *pattern, const char *text);
