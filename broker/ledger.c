#include "broker/ledger.h"

Allocation *allocation_new(gsize count, gsize instruments, gsize bar_count)
{
    Allocation *allocation = g_new(Allocation, 1);
    *allocation = (Allocation){count,
                               instruments,
                               g_new0(ptrdiff_t, count + 1),
                               g_new0(double, (count * instruments) + 1),
                               g_new0(double, bar_count),
                               g_new0(double, bar_count),
                               g_new0(double, bar_count),
                               .contributions = g_new0(Contribution, instruments)};
    return allocation;
}

void allocation_free(Allocation *allocation)
{
    if (!allocation)
        return;
    g_free(allocation->bars);
    g_free(allocation->weights);
    g_free(allocation->gross);
    g_free(allocation->net);
    g_free(allocation->turnover);
    g_free(allocation->contributions);
    g_free(allocation);
}

void ledger_clear(Ledger *ledger)
{
    g_clear_pointer(&ledger->trades, g_free);
    g_clear_pointer(&ledger->equity, g_free);
    g_clear_pointer(&ledger->deposit, g_free);
    g_clear_pointer(&ledger->allocation, allocation_free);
}
