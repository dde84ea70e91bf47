/* The look-ahead check of a portfolio. */
#pragma once

#include "execute/lookahead/evidence.h"
#include "execute/lookahead/priority.h"

/* These fail only if the sandbox does. */
bool rebalances_check_sample(Evidence *evidence, GError **error);

/* `is_checked` has a value for each bar. */
bool rebalances_check_all(Evidence *evidence, double seconds, bool *is_checked, Coverage *coverage,
                          GError **error);
