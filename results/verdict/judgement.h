/* What a result is worth, in plain words. docs/verdicts.md gives the rules. */
#pragma once

#include "base/json.h"

/* The confidence that every test of luck asks for. */
#define JUDGEMENT_CONFIDENCE 0.95

/* Reads the result's "metrics", "buy_hold", "luck", "checks", "warnings" and "trials", which is 1
 * if absent. What is missing counts against it. Returns this, for the caller to free:
 *
 *   {"grade": "invalid|no_evidence|worth_watching",
 *    "sentence": "No evidence of an edge: it lost money.",
 *    "reasons": ["It returned -12.4%, against +31.0% for buying and holding.", ...]}
 *
 * The sentence starts with the grade in words. There is always a reason. The reasons are the tests
 * that failed or, if none did, those that passed; one from a warning is its message, unchanged.
 * Where luck was tested, the last says what the result's "trials_counted" holds. */
json_t *judgement_of(const json_t *result);

/* The deflated Sharpe ratio that the verdict uses: the confidence, allowing for the result's
 * "trials", that the true ratio of that `part` of its "luck" is above zero. */
double judgement_confidence(const json_t *result, const char *part);

/* The field of a result that says how far the check of every bar went. A result without it has had
 * only a sample checked, and is not worth watching. */
#define JUDGEMENT_COVERAGE "lookahead_coverage"

/* Whether that check is all that stands between the result and the grade. */
bool judgement_awaits_check(const json_t *result);

/* Returns the fields of a result that has passed every check, for the caller to free. */
json_t *judgement_all_checked(void);

bool judgement_is(const json_t *verdict, const char *grade);

/* A probability in percent, rounded down, so that it shows neither as certain nor as passing a
 * threshold that it missed. */
double judgement_percent(double probability);
