/* A verdict's findings, for the code inside verify/ that makes or reads them. */
#pragma once

#include "verify/common/verdict.h"

/* Each rule has a fixed name and severity, in findings.c. */
typedef enum {
    RULE_SIZE,
    RULE_ENCODING,
    RULE_SYNTAX,
    RULE_HIDDEN_TEXT,
    RULE_IMPORT,
    RULE_DYNAMIC_CODE,
    RULE_REFLECTION,
    RULE_IO,
    RULE_TAMPERING,
    RULE_DRIVER,
    RULE_UNKNOWN_NAME,
    RULE_UNKNOWN_MEMBER,
    RULE_MISTAKE,
} Rule;

typedef struct {
    Rule rule;
    gsize start; /* a byte offset into the code */
    int line;    /* this and the column are set by verdict_finish() */
    int column;  /* in characters */
    char *message;
} Finding;

/* Free with verdict_free(). */
Verdict *verdict_new(void);

/* Past 1,000 findings, one of RULE_SIZE at byte 0 stands for all the rest. */
void verdict_add(Verdict *verdict, Rule rule, gsize start, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* `sentence` must outlive the verdict. One that is there already is not added again. */
void verdict_add_capability(Verdict *verdict, const char *sentence);

/* Sorts the findings, and gives each its line and column in `code`. */
void verdict_finish(Verdict *verdict, const char *code, gsize length);

guint verdict_count(const Verdict *verdict);

/* The verdict owns the result. */
const Finding *verdict_finding(const Verdict *verdict, guint index);

const char *rule_name(Rule rule);
