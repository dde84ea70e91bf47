/* Compares the texts of results/price_moves.h, for SQL. */
#pragma once

#include "base/error.h"

/* Whether two texts share 20 moves, and differ in at most one of every 20 more. */
bool moves_agree(const char *first, const char *second);
