/* Why a request is refused. Any other GError stands for one of these too. */
#pragma once

#include "base/json.h"

typedef enum {
    PROBLEM_BAD_REQUEST,
    PROBLEM_UNAUTHENTICATED,
    PROBLEM_FORBIDDEN,
    PROBLEM_NOT_FOUND,
    PROBLEM_METHOD,
    PROBLEM_CONFLICT,
    PROBLEM_STALE_CODE,
    PROBLEM_TOO_LARGE,
    PROBLEM_TYPE,
    PROBLEM_HOST,
    PROBLEM_KEY_REUSED,
    PROBLEM_LIMIT,
    PROBLEM_UNAVAILABLE,
} Problem;

typedef struct {
    unsigned status;
    const char *code;
} ProblemForm;

/* Sets `error`, and returns false. */
bool problem_set(GError **error, Problem problem, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The HTTP status and the API's code for any error. */
ProblemForm problem_form(const GError *error);

/* Returns every such code. Free with json_decref(). */
json_t *problem_list_codes(void);
