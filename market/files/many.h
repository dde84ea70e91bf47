/* Reads every instrument of a price file, in one pass. */
#pragma once

#include "market/listing.h"
#include "market/options.h"

/* Gives each to `intake`, in the file's order, with any number of bars. Unless the options say
 * `is_of_many`, the file is read as one instrument's. One that names no symbol has its own name. */
bool many_read(const char *path, const MarketOptions *options, Intake *intake, GError **error);
