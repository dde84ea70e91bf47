#include "pipeline/backtest/checks.h"

#include "base/config.h"
#include "execute/lookahead/lookahead.h"
#include "pipeline/backtest/fills.h"
#include "results/verdict/judgement.h"

#define DEEP_CHECK_SECONDS 60

json_t *checks_run(const BacktestJob *job, const Backtest *backtest, Warnings *warnings,
                   GError **error)
{
    const char *lookahead = lookahead_check(job, backtest, warnings, error);
    return lookahead ? json_pack("{s:s, s:s}", "lookahead", lookahead, "audit",
                                 fills_audit(job, backtest, warnings))
                     : NULL;
}

static json_t *coverage_to_json(const Coverage *coverage)
{
    return json_pack("{s:f, s:f, s:I, s:I, s:I, s:I}", "profit_pct", 100 * coverage->profit,
                     "net_profit_pct", 100 * coverage->net_profit, "order_bars",
                     (json_int_t)coverage->order_bars, "order_bars_checked",
                     (json_int_t)coverage->order_bars_checked, "other_bars",
                     (json_int_t)coverage->other_bars, "other_bars_checked",
                     (json_int_t)coverage->other_bars_checked);
}

bool checks_read_limit(double *seconds, GError **error)
{
    *seconds = DEEP_CHECK_SECONDS;
    return config_get_number("RBI_LIMIT_LOOKAHEAD", 0, LONGEST_TIME_LIMIT, seconds, error);
}

bool checks_deepen(json_t *result, const BacktestJob *job, const Backtest *backtest,
                   GByteArray *memo, GError **error)
{
    double seconds;
    if (!checks_read_limit(&seconds, error))
        return false;
    Coverage coverage;
    const char *outcome = lookahead_check_all(job, backtest, seconds, memo, &coverage,
                                              json_object_get(result, "warnings"), error);
    if (!outcome)
        return false;
    json_object_set_new(json_object_get(result, "checks"), "lookahead", json_string(outcome));
    if (g_str_equal(outcome, "pass"))
        json_object_set_new(result, JUDGEMENT_COVERAGE, coverage_to_json(&coverage));
    return true;
}
