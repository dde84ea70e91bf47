/* A universe without its future: other prices, other columns, and other listings and endings. */
#pragma once

#include "execute/harness/future.h"
#include "market/universe.h"

/* Its first `count` rows are real. Free with universe_free(). */
Universe *false_universe_make(const Universe *universe, gsize count, Future future);
