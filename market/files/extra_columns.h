/* A price file's other numeric columns, which follow the standard ones in its bars. */
#pragma once

#include "market/files/table.h"

typedef struct Extras Extras;

/* Adds the table's extra columns to `bars`. `table` must outlive the result.
 * Free with extras_free(). */
Extras *extras_new(const Table *table, Bars *bars, const char *path, GError **error);

void extras_free(Extras *extras);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Extras, extras_free)

/* Puts the row's extra cells in `values`, as NaN where they hold no number. */
void extras_read(Extras *extras, const Row *row, double *values);

/* For a row that is left out: extras_finish() moves its dividend or split to the next bar. In a
 * universe it does so with any value that the bar lacks. */
void extras_keep_strays(Extras *extras, const Row *row, gint64 time);

/* Removes the columns that proved empty or mostly words, and warns of stray words in the rest. */
void extras_finish(const Extras *extras, Bars *bars, const char *path, Warnings *warnings);

/* Makes any count of ticks the volume, if at least that share of the bars have none. */
void extras_fall_back_on_ticks(Bars *bars, double least_missing);
