/* Could what came from the sandbox have happened? Each returns the first fault as a sentence, or
 * NULL. Free with g_free(). */
#pragma once

#include "broker/ledger.h"

/* Of the bars that a script made from the `given` ones. */
char *audit_own_bars(const Bars *given, const Bars *own);

/* Of the library's ledger. `bars` are those tested, and `settings` are the broker's. */
char *audit_ledger(const Bars *bars, const Ledger *ledger, const json_t *settings);
