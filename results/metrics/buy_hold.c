#include "results/metrics/buy_hold.h"

#include "market/flow_columns.h"

const double *holding_dividends(const Bars *bars, const Ledger *ledger)
{
    for (guint i = STANDARD_COLUMNS; i < bars->column_count && !ledger->is_librarys; i++)
        if (g_str_equal(bars->names[i], FLOW_DIVIDEND))
            return bars->columns[i];
    return NULL;
}

double *holding_values(const Bars *bars, const Ledger *ledger)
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
