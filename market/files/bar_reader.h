/* Turns the rows of a table into one instrument's bars. */
#pragma once

#include "market/files/table.h"

typedef struct BarReader BarReader;

/* It borrows its arguments. Messages call the bars `name`. One of many, `is_member`, may have any
 * number of bars, and rows without prices. Free with bar_reader_free(). */
BarReader *bar_reader_new(const Table *table, Rows *rows, Times *times,
                          const MarketOptions *options, const char *name, bool is_member,
                          GError **error);

void bar_reader_free(BarReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BarReader, bar_reader_free)

/* Reads the row's time first, and then calls one of the next two. */
bool bar_reader_take_row(BarReader *reader, const Row *row, GError **error);

/* `time` is the last that `times` read. A NULL `row` only tells it that others have bars. */
bool bar_reader_take_timed_row(BarReader *reader, const Row *row, gint64 time, GError **error);
bool bar_reader_take_timeless_row(BarReader *reader, const Row *row, GError **error);

/* Whether it has met another table, which is not to be read. */
bool bar_reader_is_done(const BarReader *reader);

/* Of the rows that it left out. bar_reader_finish() does this too. */
void bar_reader_warn(const BarReader *reader, Warnings *warnings);

/* Returns the bars, without their clock. Free with bars_free(). */
Bars *bar_reader_finish(BarReader *reader, Warnings *warnings, GError **error);
