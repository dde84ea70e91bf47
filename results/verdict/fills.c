/* What cancelled orders and costs did to a result. */
#include "results/verdict/rules.h"

#define ROUNDING_PCT 1e-7

bool judgement_is_as_written(const json_t *result, GString *reason)
{
    if (json_is_false(json_object_get(json_object_get(result, "orders"), "as_written")))
        g_string_append(reason, judgement_warning(result, "orders_cancelled") ?: "");
    return reason->len == 0;
}

bool judgement_outlasts_costs(const json_t *result, GString *reason)
{
    const json_t *metrics = json_object_get(result, "metrics");
    double before = json_get_number(result, "return_before_costs_pct");
    if (json_get_number(metrics, "return_pct") > 0 || !(before > ROUNDING_PCT))
        return true;
    g_string_printf(reason, "Its trades made %+.1f%% before costs. After them it ", before);
    return judgement_state_return(reason, result);
}
