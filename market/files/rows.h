/* A delimited text file as rows of cells, streamed so that its size costs no memory. */
#pragma once

#include "market/containers/container.h"

typedef struct {
    char **cells; /* unquoted and trimmed, in the file's own 8-bit encoding or UTF-8 */
    guint count;
    guint line; /* where the row starts, from 1 */
} Row;

typedef struct Rows Rows;

/* The arguments are decoder_open()'s. Call rows_rewind() next. Free with rows_free(). */
Rows *rows_open(const Part *part, const char *encoding, gint64 most_bytes, GError **error);

void rows_free(Rows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rows, rows_free)

/* Starts again from the top, and forgets any failure. A space stands for any run of blanks. */
void rows_rewind(Rows *rows, char separator);

/* Year, month, day, hour and minute. */
#define DATE_PARTS 5

/* From now on, a row's cell for the year holds the whole date, where that stands in these columns.
 * The last ones may be -1. If the month's column is the year's, the cell is like 202401. */
void rows_join_date(Rows *rows, const int *columns);

/* The next row that is not blank, valid until the next call. NULL at the end or on failure. */
const Row *rows_next(Rows *rows);

/* Fails if rows_next() stopped before the end. */
bool rows_check(const Rows *rows, GError **error);

const char *rows_path(const Rows *rows);

/* The cell, or "" if `column` is negative or the row is too short. */
static inline const char *row_cell(const Row *row, int column)
{
    return (guint)column < row->count ? row->cells[column] : "";
}

/* Returns a copy that outlives the next row. Free with row_free(). */
Row *row_copy(const Row *row);

void row_set(Row *copy, int column, const char *cell);

void row_free(Row *row);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Row, row_free)
