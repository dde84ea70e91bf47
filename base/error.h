/* Errors travel as GError. A message gives the cause and, on a second line, the next step. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "base/each.h"

#define RBI_ERROR (rbi_error_quark())

/* Each code is the exit status that it causes. */
typedef enum {
    ERROR_STRATEGY = 1,    /* the strategy failed, or hit a limit */
    ERROR_INPUT = 2,       /* bad usage or bad input */
    ERROR_REJECTED = 3,    /* the gate refused the code */
    ERROR_APPROVAL = 4,    /* the code awaits approval */
    ERROR_UNAVAILABLE = 5, /* an outside service, the sandbox or the disk is unavailable */
} ErrorCode;

GQuark rbi_error_quark(void);

/* Sets `error`, and returns false so that a caller can `return error_set(...)`. */
bool error_set(GError **error, ErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The same, for functions that return a pointer. */
#define error_null(...) (error_set(__VA_ARGS__), NULL)
