/* A loop on all cores. Its threads end with it, so the process may fork afterwards. */
#pragma once

#include <glib.h>

/* Does the items from `first` up to, but without, `end`. */
typedef void (*ParallelPart)(gsize first, gsize end, void *user);

/* Splits `count` items among as many cores as are worth it, if each takes about `nanoseconds`. */
void parallel_for(gsize count, double nanoseconds, ParallelPart part, void *user);
