/* What the two halves of the lexer share: lexer.c reads code, and strings.c reads strings. */
#pragma once

#include "verify/common/findings.h"

enum {
    MAX_BRACKETS = 50,
};

typedef struct {
    const char *code;
    char *masked;
    guint at;
    guint brackets[MAX_BRACKETS]; /* where each open one is */
    guint bracket_count;
    guint tokens; /* so far in this statement */
    Verdict *verdict;
} Cursor;

/* Adds a syntax finding at `start`, and returns false. */
bool cursor_fail(Cursor *cursor, guint start, const char *message);

/* Overwrites the next `count` bytes of the masked copy, and moves past them. */
void cursor_mask(Cursor *cursor, guint count, char filler);

/* Reads one name, number, string, bracket, operator or space. */
bool cursor_read_token(Cursor *cursor);

/* Reads the string whose prefix is at `start`, and whose opening quote is next. */
bool cursor_read_string(Cursor *cursor, guint start);
