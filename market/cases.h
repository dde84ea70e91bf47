/* Counts like cases, so that a thousand of them make one warning. */
#pragma once

#include <glib.h>

typedef struct {
    gsize count;
    gsize first; /* the line or the row of the first case */
} Cases;

static inline void cases_add(Cases *cases, gsize place)
{
    if (cases->count++ == 0)
        cases->first = place;
}

/* The ending of a noun that follows the count. */
static inline const char *cases_plural(Cases cases)
{
    return cases.count == 1 ? "" : "s";
}
