/* For those who write the rules of a verdict. */
#pragma once

#include "base/json.h"

typedef struct {
    /* Writes one sentence on what it found to `reason`, or nothing if that is not worth saying. */
    bool (*passes)(const json_t *subject, GString *reason);
    const char *failure; /* ends the verdict's sentence, if this is the first rule to fail */
    bool is_final;       /* after this failure the later rules have nothing to add */
} JudgementRule;

/* What a valid result must pass to be worth watching. Ends in a rule of NULLs. */
extern const JudgementRule JUDGEMENT_RULES[];

/* Returns the verdict of `rules`, for the caller to free. If all pass, `success` ends its
 * sentence. */
json_t *judgement_by_rules(const JudgementRule *rules, const json_t *subject, const char *success);

/* Returns the verdict "invalid", for the caller to free, or NULL if no check failed. */
json_t *judgement_of_faults(const json_t *result);

/* The message of the result's first warning of that kind, borrowed; or NULL. */
const char *judgement_warning(const json_t *result, const char *kind);

/* Writes how sure `claim` is, and returns whether that is sure enough. */
bool judgement_state_confidence(GString *reason, const char *claim, double confidence,
                                double trials);

/* Writes the return in `result` beside that of holding, and returns whether it is a profit. */
bool judgement_state_return(GString *reason, const json_t *result);

/* Writes what the "trials" of a result or a sweep are, if it has "trials_counted". */
void judgement_state_trials(const json_t *subject, GString *reason);

/* The rules that have files of their own. */
bool judgement_was_checked(const json_t *result, GString *reason);
bool judgement_was_checked_enough(const json_t *result, GString *reason);
bool judgement_is_as_written(const json_t *result, GString *reason);
bool judgement_outlasts_costs(const json_t *result, GString *reason);
