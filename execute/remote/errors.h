/* The two kinds of failure that only work on other machines has. Each exits as ERROR_UNAVAILABLE.
 */
#pragma once

#include "base/error.h"

/* One that may pass by itself: the other side is away, or cannot take work just now. */
#define ABSENT_ERROR (g_quark_from_static_string("rbi-absent"))

typedef enum {
    ABSENT_AWAY,
    ABSENT_HUNG_UP, /* a new connection may work at once */
    ABSENT_FULL,
} Absent;

/* Sets such an error, and is false. */
#define absent(error, kind, ...) (g_set_error(error, ABSENT_ERROR, kind, __VA_ARGS__), false)

static inline bool is_absence(const GError *error)
{
    return error && error->domain == ABSENT_ERROR;
}

/* This backtest got no verdict there, though others may. The code is ERROR_UNAVAILABLE. */
#define UNSERVED_ERROR (g_quark_from_static_string("rbi-unserved"))

#define unserved(error, ...)                                                                       \
    (g_set_error(error, UNSERVED_ERROR, ERROR_UNAVAILABLE, __VA_ARGS__), false)
