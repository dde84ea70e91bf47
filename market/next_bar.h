/* When the bar after the last will come. */
#pragma once

#include "market/bars.h"

/* No later bar is stamped before this time, going by the exchange's calendar or the bars' own
 * habits. In a view of a universe's first rows, that is the time of the next row. */
gint64 next_bar_time(const Bars *bars);
