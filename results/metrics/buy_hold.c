#include "results/metrics/buy_hold.h"

#include "market/flow_columns.h"

const double *holding_dividends(const Bars *bars, const Ledger *ledger)
{
    return ledger->is_librarys ? NULL : flow_find(bars, FLOW_DIVIDEND);
}

const double *holding_benchmark(const Bars *bars)
{
    return flow_find(bars, FLOW_BENCHMARK);
}

double *holding_own_values(const Bars *bars, const Ledger *ledger)
{
    const double *dividends = holding_dividends(bars, ledger);
    double *values = g_memdup2(bars->columns[COLUMN_CLOSE], bars->count * sizeof(double));
    double units = 1;
    for (gsize i = 1; dividends && i < bars->count; i++) {
        units *= values[i] > 0 ? 1 + dividends[i] / values[i] : 1;
        values[i] *= units;
    }
    return values;
}

double *holding_values(const Bars *bars, const Ledger *ledger)
{
    const double *named = holding_benchmark(bars);
    return named ? g_memdup2(named, bars->count * sizeof(double))
                 : holding_own_values(bars, ledger);
}
