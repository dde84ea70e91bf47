/* What the routes take, and its limits. */
#pragma once

#include "web/http/fields.h"

#define DEFAULT_PAGE 50

extern const Field BARS_FIELDS[], CONFIRM_FIELDS[], CSV_FIELDS[], DECISION_FIELDS[],
    EQUITY_FIELDS[], EXPORT_FIELDS[], FILTER_FIELDS[], PAGE_FIELDS[], POLICY_FIELDS[],
    RESULT_FIELDS[], REVISION_FIELDS[], SOURCE_FIELDS[], STREAM_FIELDS[], SWEEP_FIELDS[],
    TEST_FIELDS[];

/* Returns the TEST_FIELDS of `input` as a Submission's request. */
json_t *inputs_to_request(json_t *input, GError **error);
