/* The approval screen. */
#pragma once

#include "pipeline/run/approval.h"

#define ADAPT_TITLE                                                                                \
    "What rbi removes (-) and puts in (+), to supply the bars and run the backtest itself"

/* Whether someone is at a terminal, to be asked. */
bool review_is_possible(void);

/* Shows the spec, the changes, the whole code and what it can do, on standard error. */
void review_show(const json_t *dossier);

/* Shows the same, then asks. */
Decision review_ask(const json_t *dossier, void *unused);

/* One of several runs that are reviewed one after another. */
typedef struct {
    gsize number, count;
    bool has_quit;
} Turn;

/* The same for a Turn, whose run may also be skipped. */
Decision review_ask_in_turn(const json_t *dossier, void *turn);

/* Prints a unified diff in colour, unless it is NULL. */
void review_show_diff(const char *title, const char *diff);
