/* A ledger as CSV. The files hold only times and numbers, which read back exactly. Free each
 * with g_bytes_unref(). */
#pragma once

#include "broker/ledger.h"

GBytes *trades_to_csv(const Bars *bars, const Ledger *ledger);
GBytes *equity_to_csv(const Bars *bars, const Ledger *ledger);
