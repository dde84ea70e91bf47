/* What passes between a caller and a machine that runs backtests for it, over HTTP or through
 * Redis. Each message is a line of JSON, and then bytes. Neither side trusts the other's.
 *
 *   a request   the job and its bars' hash; the bars follow only if they were asked for
 *   an answer   how the sandbox ended, then the harness's reply, the output and the errors */
#pragma once

#include "base/file.h"
#include "execute/harness/variation.h"
#include "execute/remote/errors.h"
#include "sandbox/sandbox.h"

/* Raise it when either message, or the harness's reply, changes its meaning. */
#define REMOTE_PROTOCOL 3

#define EXECUTOR_ROUTE "/v1/backtests"
#define EXECUTOR_STATUS_ROUTE "/v1/status"

/* Redis takes no value over 512 MiB. */
#define LARGEST_MESSAGE (500 * MIB)
#define LARGEST_HEADER (4 * MIB)
#define LARGEST_BARS (LARGEST_MESSAGE - LARGEST_HEADER)

typedef struct {
    BacktestJob job;      /* with `bars_sha256`, and no bars */
    Variation *variation; /* or NULL */
    GBytes *bars;         /* or NULL */
    json_t *header;       /* holds what the job borrows */
} JobRequest;

/* `variation` may be NULL. The encoded bars may be appended to the result. Free this message,
 * and those below, with g_bytes_unref(). */
GBytes *job_request_write(const BacktestJob *job, const Variation *variation,
                          const char *bars_sha256, GError **error);

/* Free with job_request_free(). */
JobRequest *job_request_read(GBytes *message, GError **error);
void job_request_free(JobRequest *job_request);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JobRequest, job_request_free)

typedef struct {
    bool needs_bars; /* then nothing else is set */
    SandboxOutcome *outcome;
    Limits limits;  /* as applied */
    json_t *worker; /* as a Backtest has it */
    gsize slots;    /* how many backtests that machine runs at once */
} Answer;

/* `worker` is {"worker": NAME, "slots": N, "runtime": VERSIONS}. */
GBytes *answer_write(json_t *worker, const Limits *limits, const SandboxOutcome *outcome);

#define REFUSAL_NEEDS_BARS "needs_bars"
#define REFUSAL_BROKEN "broken" /* the fault is the machine's, and not the request's */

/* Returns {"error": {"code", "message"}}. */
GBytes *answer_write_refusal(const char *code, const char *message);

/* Any other refusal becomes an error. `job` is the one that was sent. Free with answer_free(). */
Answer *answer_read(GBytes *message, const BacktestJob *job, GError **error);
void answer_free(Answer *answer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Answer, answer_free)

/* Returns a message of only its first line, to append to. Takes `header`; returns NULL for NULL. */
GString *message_start(json_t *header);

/* Returns the header, or NULL, and sets `*rest` to where the bytes start. */
json_t *message_read_header(GBytes *message, gsize *rest);
