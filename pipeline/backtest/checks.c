#include "pipeline/backtest/checks.h"

#include "base/config.h"
#include "execute/lookahead/lookahead.h"
#include "pipeline/backtest/fills.h"

#define DEEP_CHECK_SECONDS 60

bool checks_run(Result *result, const BacktestJob *job, const Backtest *backtest, GError **error)
{
    set_text(&result->checks.lookahead, lookahead_check(job, backtest, result->warnings, error));
    if (result->checks.lookahead)
        set_text(&result->checks.audit, fills_audit(job, backtest, result->warnings));
    return result->checks.lookahead != NULL;
}

bool checks_read_limit(double *seconds, GError **error)
{
    *seconds = DEEP_CHECK_SECONDS;
    return config_get_number("RBI_LIMIT_LOOKAHEAD", 0, LONGEST_TIME_LIMIT, seconds, error);
}

bool checks_deepen(Result *result, const BacktestJob *job, const Backtest *backtest,
                   GByteArray *memo, GError **error)
{
    double seconds;
    if (!checks_read_limit(&seconds, error))
        return false;
    Coverage coverage;
    const char *outcome =
        lookahead_check_all(job, backtest, seconds, memo, &coverage, result->warnings, error);
    if (!outcome)
        return false;
    set_text(&result->checks.lookahead, outcome);
    ResultCoverage reached = {
        100 * coverage.profit,       100 * coverage.net_profit,
        (gint64)coverage.order_bars, (gint64)coverage.order_bars_checked,
        (gint64)coverage.other_bars, .other_bars_checked = (gint64)coverage.other_bars_checked};
    if (g_str_equal(outcome, "pass"))
        result->lookahead_coverage = g_memdup2(&reached, sizeof reached);
    return true;
}
