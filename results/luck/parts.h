/* The parts of luck_assess(), which documents what each returns. The caller frees it. */
#pragma once

#include "base/json.h"
#include "broker/ledger.h"
#include "results/metrics/statistics.h"

/* A fill's place in halves of a bar, of which the second is its close. */
static inline gsize luck_half_bar(gsize bar, Moment moment)
{
    return 2 * bar + (moment == AT_CLOSE);
}

json_t *luck_by_period(const Bars *bars, const Ledger *ledger);
json_t *luck_beyond_market(const Bars *bars, const Ledger *ledger);
json_t *luck_bootstrap(const Series *returns, double per_year);
json_t *luck_random_timing(const Bars *bars, const Ledger *ledger);
json_t *luck_costs(const Ledger *ledger);
