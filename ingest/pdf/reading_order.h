/* Reading order: down each column in turn, and across whatever spans the columns. */
#pragma once

#include "ingest/pdf/page.h"

/* Returns new lines in reading order, with the pieces of each printed row joined.
 * Free with g_ptr_array_unref(). */
GPtrArray *order_lines(const GPtrArray *lines);
