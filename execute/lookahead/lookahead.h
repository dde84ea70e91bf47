/* Whether a strategy depends on bars that had not happened yet. docs/reference/checks.md has the
 * method.
 *
 * `full` is the result of `job`, with DETAIL_ALL. Both functions return "pass", "fail" or
 * "skipped", and give the reason as a warning. They return NULL only if the sandbox fails. */
#pragma once

#include "base/warnings.h"
#include "execute/lookahead/priority.h"

const char *lookahead_check(const BacktestJob *job, const Backtest *full, Warnings *warnings,
                            GError **error);

/* Goes on from a sample that passed, to every bar or for about that many `seconds`. It
 * skips the bars in `memo`, and adds those that it clears: see execute/lookahead/cleared_bars.h.
 * That may be NULL. */
const char *lookahead_check_all(const BacktestJob *job, const Backtest *full, double seconds,
                                GByteArray *memo, Coverage *coverage, Warnings *warnings,
                                GError **error);
