/* What a confined child may use of the machine. */
#pragma once

#include "base/json.h"
#include "base/request_limits.h"

typedef enum {
    LIMIT_TIME,
    LIMIT_CPU,
    LIMIT_MEMORY,
    LIMIT_THREADS,
    LIMIT_FILE_SIZE,
    LIMIT_TMP_SIZE,
    LIMIT_TMP_FILES,
    LIMIT_OPEN_FILES,
    LIMIT_OUTPUT,
    LIMIT_COUNT,
} Limit;

/* Times are in seconds and sizes in MiB. */
typedef struct {
    double of[LIMIT_COUNT];
} Limits;

/* The defaults, whatever the settings say. */
Limits limits_default(void);

/* The defaults, then the RBI_LIMIT_* settings, then `timeout` unless it is 0. */
bool limits_from_settings(Limits *limits, double timeout, GError **error);

/* Finds a limit by the name that limits_to_json() gives it. */
bool limit_from_name(const char *name, Limit *limit);

/* The name of its setting. */
const char *limit_setting(Limit limit);

/* Sets the error for a strategy that hit `limit`, and returns false. */
bool limit_error(const Limits *limits, Limit limit, GError **error);

/* Free with json_decref(). */
json_t *limits_to_json(const Limits *limits);

/* Reads what limits_to_json() wrote. Returns false if one is missing or out of its range. */
bool limits_from_json(const json_t *object, Limits *limits);
