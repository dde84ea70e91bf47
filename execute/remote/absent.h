/* A failure that may pass by itself: the other machine is away, or cannot take work just now. */
#pragma once

#include "base/error.h"

#define ABSENT_ERROR (g_quark_from_static_string("rbi-absent"))

/* Sets such an error, and is false. */
#define absent(error, ...) (g_set_error(error, ABSENT_ERROR, ERROR_UNAVAILABLE, __VA_ARGS__), false)

static inline bool is_absence(const GError *error)
{
    return error && error->domain == ABSENT_ERROR;
}
