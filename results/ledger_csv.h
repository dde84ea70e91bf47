/* A ledger as CSV. The files hold times and numbers, which read back exactly, and a portfolio's
 * trades end with a symbol. Free each with g_bytes_unref(). */
#pragma once

#include "broker/ledger.h"

GBytes *trades_to_csv(const Bars *bars, const Ledger *ledger);
GBytes *equity_to_csv(const Bars *bars, const Ledger *ledger);

/* Adds one cell of text, which a spreadsheet will not run. */
void csv_append_text(GString *csv, const char *text);

/* Reads back one column of numbers, as doubles. Free with g_array_unref(). */
GArray *ledger_csv_column(const char *csv, guint column);
