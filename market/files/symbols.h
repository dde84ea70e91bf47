/* Finds the symbols of a table, and the columns or the rows of each. */
#pragma once

#include "market/files/header.h"

#define SHARED (-1)

/* A table with columns for each symbol. */
typedef struct {
    GPtrArray *names; /* of char *, as the file spells them */
    int *owners;      /* for each column: its symbol's place in `names`, or SHARED */
    int *starts;      /* for each symbol: 0, or where its own dates are, in a table pasted beside */
    Row *fields;      /* each column's name without its symbol */
    int *lasts, *befores; /* a symbol's last column, and for each column its one before, or -1 */
    GHashTable *places;   /* by name in capitals: its place in `names`, from 1 */
} Symbols;

void symbols_free(Symbols *symbols);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Symbols, symbols_free)

/* Where the header gives each column a symbol and a field: in two rows, as yfinance does, or in
 * names such as AAPL.Close. NULL for any other header. Free with symbols_free(). */
Symbols *symbols_of_fields(const Header *header);

/* Takes each column of numbers for one symbol's closes, unless its name rules that out. `sample` is
 * from profile_take_sample(). Free with symbols_free(). */
Symbols *symbols_of_columns(const Header *header, const GPtrArray *sample);

/* The place of `symbol` among the names, in any case, or -1. */
int symbols_find(const Symbols *symbols, const char *symbol);

/* The column that may give each row's symbol, under a name that may also mean something else, such
 * as Name or Code. NO_COLUMN if there is none. */
int symbols_find_likely_column(const Row *header);

/* Returns the different symbols in a column, in the file's order. Free with g_ptr_array_unref(). */
GPtrArray *symbols_in_column(const Header *header, Rows *rows, int column);
