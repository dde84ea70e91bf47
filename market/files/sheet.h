/* Chooses among the sheets of a workbook, the files of an archive or the tables of a JSON file. */
#pragma once

#include "market/files/rows.h"
#include "market/options.h"

/* Opens the only one that has prices, or that --sheet names. Free with rows_free(). */
Rows *sheet_open(const char *path, const MarketOptions *options, GError **error);
