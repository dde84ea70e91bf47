/* Collects the reasons of a verdict, for a result or a sweep, and words those that they share. */
#pragma once

#include "results/result.h"

/* The confidence that every test of luck asks for. */
#define JUDGEMENT_CONFIDENCE 0.95

typedef struct {
    GString *reason; /* a test writes one sentence here, or nothing if it has nothing to say */
    Judgement *in_favour, *against;
} Reasons;

/* Free with judgement_free(). */
Judgement *judgement_new(const char *grade, const char *opening, const char *clause);
void judgement_add_reason(Judgement *verdict, const char *reason);

/* If every test passes, `success` ends the verdict's sentence. Free with reasons_end(). */
Reasons reasons_start(const char *success);

/* Takes the reason, and returns `passes`. The first `failure` ends the verdict's sentence. */
bool reasons_note(Reasons *reasons, bool passes, const char *failure);

/* Returns the verdict, for the caller to free. `counted` is a "trials_counted", or NULL to say
 * nothing of the trials. */
Judgement *reasons_end(Reasons *reasons, gint64 trials, const json_t *counted);

/* Writes how sure `claim` is, and returns whether that is sure enough. */
bool judgement_state_confidence(GString *reason, const char *claim, double confidence,
                                double trials);

/* Writes the return beside that of holding, and returns whether it is a profit. */
bool judgement_state_return(GString *reason, const Result *result);

/* A probability in percent, rounded down, so that it shows neither as certain nor as passing a
 * threshold that it missed. */
double judgement_percent(double probability);
