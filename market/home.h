/* Whose names, snapshots and cache this process uses. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* `folder` is under RBI_HOME, and is "data" until this is called. Without `may_read_files`, no data
 * spec is taken for a path, from then on. Not for a process with threads. */
void market_use_home(const char *folder, bool may_read_files);

bool market_may_read_files(void);

/* Returns the path of `name` in that folder. Free with g_free(). */
char *market_path(const char *name);

/* Returns the names in its `folder` that end in `suffix`, without that, sorted. A missing folder
 * has none. Free with g_strfreev(). */
GStrv market_list(const char *folder, const char *suffix);
