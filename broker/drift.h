/* The bars between a portfolio's rebalances, on which only prices change. */
#pragma once

#include "broker/allocation.h"
#include "broker/state.h"

/* Takes a settled account without carry through the bars before `end`, short of any that would ruin
 * it. Each sum has the same terms in the same order as when it goes bar by bar, less the zeros. */
void portfolio_drift(Broker *broker, Allocation *allocation, size_t end);
