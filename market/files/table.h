/* Which column of a price file holds what, from its header and its first rows. */
#pragma once

#include "base/warnings.h"
#include "market/files/series.h"
#include "market/files/time_cells.h"

typedef struct {
    Header *header;
    int columns[ROLE_COUNT]; /* NO_COLUMN for a volume, clock or symbol that it lacks */
    GArray *extras;          /* of int: other named columns that may hold numbers */
    Series series;
    const char *symbol; /* of the rows to read, or NULL for all */
    int likely_symbols; /* a column that tells apart rows of one time, or NO_COLUMN */
    Returns returns;    /* RETURNS_NONE for prices and rates */
    guint fewest_cells, most_cells;
    TimeFormat format;   /* notation_settle() adds the date order and the decimal marks */
    char volume_decimal; /* a spreadsheet formats each column by itself */
    bool is_of_members;  /* as the options say */
    bool is_found;       /* from then on, table_name() knows the columns of every symbol */
} Table;

/* Whether the header names a rate, and no price. */
bool table_is_of_rates(Rows *rows, const MarketOptions *options);

/* Whether the rows hold prices, returns or rates, even if reading them would take a flag. */
bool table_is_worth_reading(Rows *rows, const MarketOptions *options);

/* Free with table_free(). */
Table *table_find(Rows *rows, const MarketOptions *options, Warnings *warnings, GError **error);

void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

/* Whether any of the row's four prices is a number. */
bool table_has_price(const Table *table, const Row *row);

bool table_has_closes_alone(const Table *table);

/* Sets `*own` to the table of one of `series.symbols`. It borrows all but its `extras`. */
bool table_of_symbol(Table *own, const Table *table, int symbol, const char *path, GError **error);

/* Whether the row is a second header, with the prices or the volume in other columns. */
bool table_is_other_header(const Table *table, const Row *row);

/* Returns the column's name as the file spells it, made clean. Free with g_free(). */
char *table_name(const Table *table, int column);
