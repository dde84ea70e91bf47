#include "market/flow_columns.h"

#include <string.h>

double *flow_find(const Bars *bars, const char *flow)
{
    for (guint i = STANDARD_COLUMNS; i < bars->column_count; i++)
        if (g_str_equal(bars->names[i], flow))
            return bars->columns[i];
    return NULL;
}

double *flow_add(Bars *bars, const char *flow, const char *name, GError **error)
{
    if (flow_find(bars, flow))
        return flow_find(bars, flow);
    if (bars->column_count == BARS_MAX_COLUMNS)
        return error_null(error, ERROR_INPUT,
                          "%s has the limit of %d numeric columns, and its costs need one more\n"
                          "remove those that the strategy does not use",
                          name, BARS_MAX_COLUMNS);
    bars_add_column(bars, flow);
    return memset(bars->columns[bars->column_count - 1], 0, bars->count * sizeof(double));
}
