/* Random numbers that are the same on every machine, so that a result can be reproduced. */
#pragma once

#include <glib.h>

/* SplitMix64. Any state is a good seed. */
typedef struct {
    guint64 state;
} Random;

#define RANDOM_STRIDE 0x9e3779b97f4a7c15

/* As it is once `count` numbers were taken, so that draws can be split among cores. */
static inline Random random_after(guint64 seed, gsize count)
{
    return (Random){seed + count * RANDOM_STRIDE};
}

/* Between 0 and 1, and never either. */
static inline double random_fraction(Random *random)
{
    guint64 bits = random->state += RANDOM_STRIDE;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return ((double)((bits ^ bits >> 31) >> 12) + 0.5) * 0x1p-52;
}

static inline gsize random_below(Random *random, gsize limit)
{
    return (gsize)(random_fraction(random) * (double)limit);
}
