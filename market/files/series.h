/* Narrows a table with columns for several symbols, or none that is named as a close, to one. */
#pragma once

#include "market/files/symbols.h"
#include "market/options.h"

#define SEVERAL_SYMBOLS "the file holds more than one symbol"

/* What the choice found out. */
typedef struct {
    char *name;            /* of a column that was taken for the closes, or NULL */
    bool has_used_symbol;  /* so --symbol is not for a column of symbols */
    bool is_among_returns; /* most of the table's columns hold returns */
    double lowest;         /* of the table's numbers, if that is below 0 */
    bool is_question;      /* it failed only for want of --symbol */
    bool is_long;          /* for `is_of_many`: a column gives each row's symbol */
    Symbols *symbols;      /* for that too: those with columns of their own, or NULL */
    Row *names;            /* and the header as it was */
} Series;

/* Renames the chosen symbol's columns in `header`, and blanks the names of the others'. For
 * `is_of_many` it chooses one that stands for all. The caller frees `name`, `symbols` and `names`.
 */
bool series_choose(Series *series, Header *header, Rows *rows, const Choices *choices,
                   const MarketOptions *options, GError **error);

/* Sets the error for a file that has these `symbols`, and not the `wanted` one, which may be NULL.
 * `more` ends the advice. Returns false. */
bool series_ask(const Rows *rows, guint line, const GPtrArray *symbols, const char *wanted,
                const char *more, GError **error);
