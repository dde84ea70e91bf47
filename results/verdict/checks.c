/* Whether the checks went far enough for a result to be worth watching. */
#include <math.h>

#include "base/grades.h"
#include "results/verdict/judgement.h"
#include "results/verdict/rules.h"

bool judgement_was_checked(const json_t *result, GString *reason)
{
    const json_t *checks = json_object_get(result, "checks");
    if (g_strcmp0(json_get_string(checks, "lookahead"), "pass") != 0)
        g_string_append(reason, "It was not checked for look-ahead.");
    else if (g_strcmp0(json_get_string(checks, "audit"), "pass") != 0)
        g_string_append(reason, "Its trades were not audited.");
    return reason->len == 0;
}

json_t *judgement_all_checked(void)
{
    return json_pack("{s:{s:s, s:s}, s:{s:f, s:f}}", "checks", "lookahead", "pass", "audit", "pass",
                     JUDGEMENT_COVERAGE, "profit_pct", 100.0, "net_profit_pct", 100.0);
}

bool judgement_awaits_check(const json_t *result)
{
    g_autoptr(json_t) subject = judgement_all_checked();
    json_object_update(subject, (json_t *)result);
    g_autoptr(json_t) verdict = judgement_of(subject);
    return judgement_is(verdict, GRADE_WORTH_WATCHING);
}

/* The mean return shrinks to that share, and the risk stays. */
static bool is_sure_with_share(const json_t *result, const char *part, double share)
{
    g_autoptr(json_t) subject = json_copy((json_t *)result);
    json_object_set_new(subject, "luck", json_deep_copy(json_object_get(result, "luck")));
    json_t *sharpe = json_object_get(json_object_get(subject, "luck"), part);
    json_object_set_new(sharpe, "annual",
                        json_number_or_null(share * json_get_number(sharpe, "annual")));
    return judgement_confidence(subject, part) >= JUDGEMENT_CONFIDENCE;
}

static int count_of(const json_t *coverage, const char *with_orders, const char *others)
{
    return (int)(json_get_integer(coverage, with_orders) + json_get_integer(coverage, others));
}

bool judgement_was_checked_enough(const json_t *result, GString *reason)
{
    const json_t *coverage = json_object_get(result, JUDGEMENT_COVERAGE);
    if (!coverage) {
        if (judgement_awaits_check(result))
            g_string_append(reason, "Only a sample of its bars was checked for look-ahead.");
        return false;
    }
    int bars = count_of(coverage, "order_bars", "other_bars");
    int checked = count_of(coverage, "order_bars_checked", "other_bars_checked");
    double share = json_get_number(coverage, "net_profit_pct") / 100;
    bool is_enough = share >= 1 || (is_sure_with_share(result, "sharpe", share) &&
                                    is_sure_with_share(result, "beyond_market", share));
    if (checked == bars) {
        g_string_append(reason, "Every bar was checked for look-ahead.");
        return is_enough;
    }
    g_string_printf(
        reason,
        "The look-ahead check covered %d of %d bars, with %.0f%% of the winning trades' "
        "profit",
        checked, bars, floor(json_get_number(coverage, "profit_pct")));
    g_string_append(reason, !is_enough  ? "; the rest could explain the result. To give it more "
                                          "time, raise RBI_LIMIT_LOOKAHEAD."
                            : share < 1 ? "; the result stands without the rest."
                                        : ".");
    return is_enough;
}
