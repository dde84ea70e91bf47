#include "jobs/batch/dispatcher.h"

#include <poll.h>
#include <sys/wait.h>

#include "execute/remote/settings.h"
#include "jobs/batch/work.h"

/* After so many, it is the model that is down, and not the sources that are odd. */
#define MOST_REFUSALS 5

#define BUSY_PAUSE_US (G_USEC_PER_SEC / 2)

static void stop_asking(Dispatcher *dispatcher, const char *cause, const char *message)
{
    if (dispatcher->stop)
        return;
    dispatcher->stop = g_strdup(message);
    dispatcher->cause = cause;
}

void dispatcher_halt(Dispatcher *dispatcher, const char *cause, const char *message)
{
    stop_asking(dispatcher, cause, message);
    dispatcher->is_halted = true;
}

int dispatcher_count_asking(const Dispatcher *dispatcher)
{
    int count = 0;
    for (const Job *job = dispatcher->jobs; job < dispatcher->jobs + dispatcher->size; job++)
        count += job->held > 0;
    return count;
}

int dispatcher_count_busy(const Dispatcher *dispatcher)
{
    int count = 0;
    for (const Job *job = dispatcher->jobs; job < dispatcher->jobs + dispatcher->size; job++)
        count += job->entry != NULL;
    return count;
}

static void stop_if_spent(Dispatcher *dispatcher)
{
    if (!budget_is_spent(&dispatcher->budget))
        return;
    g_autofree char *message = g_strdup_printf(
        "the budget of %" G_GINT64_FORMAT
        " tokens is spent\nrun the batch again to continue; --budget counts from zero each time",
        dispatcher->budget.limit);
    stop_asking(dispatcher, "budget", message);
}

static Job *longest_waiting(Dispatcher *dispatcher)
{
    Job *first = NULL;
    for (Job *job = dispatcher->jobs; job < dispatcher->jobs + dispatcher->size; job++)
        if (job->wanted && (!first || job->started < first->started))
            first = job;
    return first;
}

static void answer_questions(Dispatcher *dispatcher)
{
    for (Job *job; (job = longest_waiting(dispatcher));) {
        stop_if_spent(dispatcher);
        if (!dispatcher->stop && !budget_hold(&dispatcher->budget, job->wanted))
            return;
        job->was_refused = dispatcher->stop != NULL;
        job->held = dispatcher->stop ? 0 : job->wanted;
        job->wanted = 0;
        g_autoptr(json_t) reply = json_pack("{s:s*}", "refusal", dispatcher->stop);
        worker_send(&job->worker, reply);
    }
}

static void settle(Dispatcher *dispatcher, Job *job, gint64 spent)
{
    budget_settle(&dispatcher->budget, job->held, spent);
    job->held = 0;
    job->last_spent = spent;
    if (spent > 0)
        dispatcher->refusals = 0;
}

/* A question that was dropped may still be billed. */
static Entry *release(Dispatcher *dispatcher, Job *job)
{
    if (job->held)
        settle(dispatcher, job, job->likely);
    Entry *entry = job->entry;
    entry->is_active = false;
    *job = (Job){.worker = job->worker};
    return entry;
}

/* Returns whether the trouble is the whole batch's, and so is told once. */
static bool weigh_fault(Dispatcher *dispatcher, const Job *job, Fault fault, const char *message)
{
    if (!fault || job->was_refused)
        return fault != FAULT_NONE;
    if (fault == FAULT_MACHINE)
        dispatcher_halt(dispatcher, "machine", message);
    else if (fault == FAULT_MODEL ||
             (job->last_spent == 0 && ++dispatcher->refusals >= MOST_REFUSALS))
        stop_asking(dispatcher, "model", message);
    return g_strcmp0(dispatcher->stop, message) == 0;
}

static void take_outcome(Dispatcher *dispatcher, Job *job, const json_t *outcome)
{
    const char *message = json_get_string(outcome, "message");
    bool is_common =
        weigh_fault(dispatcher, job, (Fault)json_get_integer(outcome, "fault"), message);
    Entry *entry = release(dispatcher, job);
    if (json_get_flag(outcome, "is_busy")) {
        entry->is_due = true;
        entry->not_before = g_get_monotonic_time() + BUSY_PAUSE_US;
        return;
    }
    entry->state = (State)json_get_integer(outcome, "state");
    entry->is_skipped = json_get_flag(outcome, "was_done");
    entry->is_reused |= json_get_flag(outcome, "is_reused");
    entry_set_message(entry, is_common ? NULL : message);
    if (!is_common)
        dispatcher->on_end(entry, dispatcher->user);
}

static void take_death(Dispatcher *dispatcher, Job *job)
{
    int status = worker_end(&job->worker, true);
    if (!job->entry)
        return;
    g_autoptr(json_t) outcome =
        json_pack("{s:o}", "message",
                  json_sprintf("its job ended unexpectedly, with %s %d\nrun the batch again",
                               WIFEXITED(status) ? "status" : "signal",
                               WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status)));
    take_outcome(dispatcher, job, outcome);
}

static void hear(Dispatcher *dispatcher, Job *job)
{
    g_autoptr(json_t) message = worker_receive(&job->worker);
    const char *type = json_get_string(message, "type");
    if (!type) {
        take_death(dispatcher, job);
    } else if (g_str_equal(type, "run")) {
        g_free(job->entry->run);
        job->entry->run = g_strdup(json_get_string(message, "run"));
    } else if (g_str_equal(type, "ask")) {
        job->wanted = json_get_integer(message, "most");
        job->likely = json_get_integer(message, "likely");
        job->is_computing = false;
    } else if (g_str_equal(type, "spent")) {
        settle(dispatcher, job, json_get_integer(message, "tokens"));
    } else {
        take_outcome(dispatcher, job, message);
    }
}

static void start(Dispatcher *dispatcher, Job *job, Entry *entry)
{
    g_autoptr(GError) error = NULL;
    if (!job->worker.pid && !worker_start(&job->worker, dispatcher->setup, &error)) {
        dispatcher_halt(dispatcher, "machine", error->message);
        return;
    }
    /* An earlier source's next question goes first, so that a budget ends with few half done. */
    *job = (Job){job->worker, entry, !entry->needs_model, .started = g_get_monotonic_time()};
    entry->is_due = false;
    entry->is_active = true;
    worker_send(&job->worker, entry->item);
}

/* The first idle one, as that is the likeliest to be warm. More backtests here than cores would
 * only cost more sandboxes. */
static Job *job_for(Dispatcher *dispatcher, const Entry *entry, guint cores)
{
    Job *idle = NULL;
    guint computing = 0;
    for (Job *job = dispatcher->jobs; job < dispatcher->jobs + dispatcher->size; job++) {
        idle = idle ?: job->entry ? NULL : job;
        computing += job->is_computing;
    }
    return entry->needs_model || computing < cores ? idle : NULL;
}

/* Returns whether any of them has still to start. */
static bool start_due(Dispatcher *dispatcher, bool those_that_failed)
{
    bool is_any_left = false;
    guint cores = remote_is_set() ? MOST_JOBS : g_get_num_processors();
    gint64 now = g_get_monotonic_time();
    for (guint i = 0; i < dispatcher->entries->len && !dispatcher->is_halted; i++) {
        Entry *entry = dispatcher->entries->pdata[i];
        if (!entry->is_due || entry->has_failed_before != those_that_failed)
            continue;
        if (entry->needs_model)
            stop_if_spent(dispatcher);
        if (entry->needs_model && dispatcher->stop)
            continue;
        Job *job = now >= entry->not_before ? job_for(dispatcher, entry, cores) : NULL;
        if (job)
            start(dispatcher, job, entry);
        is_any_left |= !job;
    }
    return is_any_left;
}

bool dispatcher_step(Dispatcher *dispatcher, int milliseconds)
{
    /* What failed last time goes last, so that it cannot keep the rest from their turn. */
    bool is_any_left = start_due(dispatcher, false);
    is_any_left |= start_due(dispatcher, true);
    answer_questions(dispatcher);
    if (!is_any_left && dispatcher_count_busy(dispatcher) == 0)
        return false;

    struct pollfd channels[MOST_JOBS];
    for (int i = 0; i < dispatcher->size; i++)
        channels[i] = (struct pollfd){
            dispatcher->jobs[i].worker.pid ? dispatcher->jobs[i].worker.channel : -1, POLLIN, 0};
    poll(channels, dispatcher->size, milliseconds);
    for (int i = 0; i < dispatcher->size; i++)
        if (channels[i].revents)
            hear(dispatcher, &dispatcher->jobs[i]);
    return true;
}

void dispatcher_drop_jobs(Dispatcher *dispatcher, bool even_asking)
{
    for (Job *job = dispatcher->jobs; job < dispatcher->jobs + dispatcher->size; job++)
        if (job->entry && (even_asking || !job->held)) {
            worker_end(&job->worker, true);
            release(dispatcher, job);
        }
}

void dispatcher_clear(Dispatcher *dispatcher)
{
    dispatcher_drop_jobs(dispatcher, true);
    for (Job *job = dispatcher->jobs; job < dispatcher->jobs + dispatcher->size; job++)
        worker_dismiss(&job->worker);
    for (Job *job = dispatcher->jobs; job < dispatcher->jobs + dispatcher->size; job++)
        worker_end(&job->worker, false);
    g_clear_pointer(&dispatcher->stop, g_free);
}
