/* Finds a file's separator and its header, under any titles, or makes one up where it has none. */
#pragma once

#include "market/files/column_roles.h"

typedef struct {
    char separator;
    Row *row;           /* the columns' names */
    Row *above, *below; /* rows of words beside it, which may name symbols, or NULL */
    guint last_line;    /* bars follow it */
    bool is_assumed;    /* the file has no header, nor a shape that is known */
} Header;

/* Free with header_free(). */
Header *header_find(Rows *rows, const Choices *choices, GError **error);

void header_free(Header *header);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Header, header_free)

/* Whether the row starts with a word that says that the rest are symbols, as yfinance's does. */
bool header_labels_symbols(const Row *row);

/* Rewinds `rows`, and returns the first row under the header, or NULL. */
const Row *header_next_row(const Header *header, Rows *rows);

/* Whether the cell is like 2014. */
bool header_is_year(const char *cell);
