/* A ledger as CSV. The files hold only times and numbers, which read back exactly. Free each
 * with g_bytes_unref(). */
#pragma once

#include "broker/ledger.h"

GBytes *trades_to_csv(const Bars *bars, const Ledger *ledger);
GBytes *equity_to_csv(const Bars *bars, const Ledger *ledger);

/* Reads back one column, as doubles. Free with g_array_unref(). */
GArray *ledger_csv_column(const char *csv, guint column);
