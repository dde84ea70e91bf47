/* Charges a question to the model to an account's tokens for the day. An estimate is charged before
 * it is sent, so that cancelling or crashing does not make it free. */
#pragma once

#include "pipeline/run/run.h"

typedef struct {
    gint64 period_end, prompt_tokens, charged;
} Meter;

/* A further limit on every question of this process. */
typedef struct {
    /* Is told the most that the question can cost, and the estimate. It may wait, or refuse. */
    bool (*admit)(gint64 most, gint64 likely, GError **error);
    void (*settle)(gint64 spent);
} MeterGuard;

void meter_set_guard(const MeterGuard *guard);

/* Fails if the day's tokens are spent. A run of the command line's has no account to charge. */
bool meter_start(Meter *meter, const Run *run, const json_t *request, double context_tokens,
                 GError **error);

/* Corrects the charge. `answer` is as a Recorder gets it. */
bool meter_settle(const Meter *meter, const Run *run, const json_t *answer, GError **error);
