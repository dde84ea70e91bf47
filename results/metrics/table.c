#include "results/metrics/table.h"

#define ROW(name, kind, places, label, ...)                                                        \
    {#name, offsetof(Metrics, name), #kind, FIGURE_##kind, places, label, .help = __VA_ARGS__},

const Metric METRICS[] = {METRIC_ROWS(ROW){NULL}};
