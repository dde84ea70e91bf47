/* What a result is worth, in plain words. docs/reference/checks.md gives the rules. */
#pragma once

#include "results/result.h"

/* What is missing from the result counts against it. There is always a reason. The reasons are the
 * tests that failed or, if none did, those that passed; one from a warning is its message,
 * unchanged. Where luck was tested, the last says what the trials are. The caller frees it. */
Judgement *judgement_of(const Result *result);

/* Returns the verdict "invalid", for the caller to free, or NULL if no check failed. */
Judgement *judgement_of_faults(const Result *result);

/* Sets the result's thresholds. */
void judgement_add_thresholds(Result *result);

/* Whether the look-ahead check of every bar is all that stands between the result and the grade. */
bool judgement_awaits_check(const Result *result);

/* Returns a shallow copy of `result` that has passed every check that it lacks. */
Result judgement_as_checked(const Result *result);
