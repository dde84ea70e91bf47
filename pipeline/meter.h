/* Charges a question to the model to an account's tokens for the day. An estimate is charged before
 * it is sent, so that cancelling or crashing does not make it free. */
#pragma once

#include "pipeline/run.h"

typedef struct {
    gint64 period_end, prompt_tokens, charged;
} Meter;

/* Fails if the day's tokens are spent. Neither does anything for a run of the command line's. */
bool meter_start(Meter *meter, const Run *run, const json_t *request, GError **error);

/* Corrects the charge. `answer` is as a Recorder gets it. */
bool meter_settle(const Meter *meter, const Run *run, const json_t *answer, GError **error);
