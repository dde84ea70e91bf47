/* Running heads, running feet and printed page numbers. */
#pragma once

#include "ingest/pdf/page.h"

/* Removes them from the lines of each Page in `pages`. */
void running_heads_remove(GPtrArray *pages);
