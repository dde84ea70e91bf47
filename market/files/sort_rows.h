/* Puts a file's rows in time order, with one row for each time. */
#pragma once

#include "base/warnings.h"
#include "market/options.h"

/* `lines` holds each row's line in the file `path`, and is reordered too. */
bool order_bars(Bars *bars, guint32 *lines, const char *path, Duplicates duplicates,
                Warnings *warnings, GError **error);
