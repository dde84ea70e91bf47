/* Data that grows while it is watched. */
#pragma once

#include "market/bars.h"

/* Returns how many of the file's bytes to read: all, but for a last line that is still being
 * written. Returns 0 if that cannot be told. `*ends_lines` says whether the file was ever seen to
 * end in a line break, and is updated. */
gint64 growing_whole_size(const char *path, bool *ends_lines);

/* Returns `fresh`, after those of `held` that are older than all of it: a file that keeps a rolling
 * window has dropped them. A universe that has dropped any is refused. Takes `fresh`. Free with
 * bars_free(). */
Bars *growing_join(const Bars *held, Bars *fresh, GError **error);
