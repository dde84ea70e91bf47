/* A portfolio's position and signals, in the forms of position.h and signals.h. `bars` have the
 * universe. The caller frees the JSON that it gets. */
#pragma once

#include "jobs/schedule/signals.h"

json_t *rebalances_describe_position(const Backtest *backtest, const Bars *bars);

/* Those from the bar `first` on, and the latest, also have all their "weights". */
json_t *rebalances_find_signals(const SignalSource *source, gsize first, gsize fewest,
                                gsize *count);
