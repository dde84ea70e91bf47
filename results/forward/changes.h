/* Whether the past is still what it was. A change is {"kind", "count", "first": TIME, "message"}.
 * The caller frees what these return. */
#pragma once

#include "broker/ledger.h"

/* Returns the bars up to the end of `old` that were altered, removed or put in; NULL if none. */
json_t *changes_in_bars(const Bars *old, const Bars *fresh);

/* Returns the ledger's trades by their times, to keep for changes_in_trades(). */
GBytes *changes_pack_trades(const Bars *bars, const Ledger *ledger);

/* Returns how the two differ in what had happened by the bar at `until`; NULL if they do not. A
 * trade that closed later counts as open. */
json_t *changes_in_trades(GBytes *old, GBytes *fresh, gint64 until);
