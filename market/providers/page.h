/* One page of a feed: asked for, retried, and read. */
#pragma once

#include "market/providers/feed.h"

/* Returns the bars of the page that starts at `from`, oldest first. They may be none, start
 * earlier, or end in one that is still forming. Free with bars_free(). */
Bars *page_fetch(const Feed *feed, gint64 from, GError **error);
