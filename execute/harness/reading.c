#include "execute/harness/reading.h"

typedef struct {
    const BacktestJob *job;
    const Variation *variations;
    gsize index;
    SandboxOutcome *outcome;
    GThread *thread;
    atomic_bool is_done;
    Backtest *backtest;
    GError *failure;
} Reading;

static void *read_reply(void *data)
{
    Reading *reading = data;
    g_autoptr(SandboxOutcome) outcome = reading->outcome;
    reading->backtest = job_read_outcome(reading->job, &reading->variations[reading->index],
                                         outcome, &reading->failure);
    reading->is_done = true;
    return NULL;
}

void readings_add(GQueue *readings, const BacktestJob *job, const Variation *variations,
                  gsize index, SandboxOutcome *outcome)
{
    Reading *reading = g_new(Reading, 1);
    *reading = (Reading){job, variations, index, .outcome = outcome};
    g_queue_push_tail(readings, reading);
    if (job->bars->universe && job->detail != DETAIL_ORDERS)
        reading->thread = g_thread_try_new("reader", read_reply, reading, NULL);
    if (!reading->thread)
        read_reply(reading);
}

void readings_deliver(GQueue *readings, gsize most_left, OnVariation on_variation, void *user)
{
    for (const Reading *next;
         (next = g_queue_peek_head(readings)) && (next->is_done || readings->length > most_left);) {
        g_autofree Reading *reading = g_queue_pop_head(readings);
        if (reading->thread)
            g_thread_join(reading->thread);
        g_autoptr(Backtest) backtest = reading->backtest;
        g_autoptr(GError) failure = reading->failure;
        on_variation(reading->index, backtest, failure, user);
    }
}
