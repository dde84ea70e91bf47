#include "jobs/batch/crew.h"

#include <poll.h>
#include <sys/wait.h>

#include "execute/remote/settings.h"
#include "jobs/batch/work.h"

/* After so many, it is the model that is down, and not the sources that are odd. */
#define MOST_REFUSALS 5

#define BUSY_PAUSE_US (G_USEC_PER_SEC / 2)

static void stop_asking(Crew *crew, const char *cause, const char *message)
{
    if (crew->stop)
        return;
    crew->stop = g_strdup(message);
    crew->cause = cause;
}

void crew_halt(Crew *crew, const char *cause, const char *message)
{
    stop_asking(crew, cause, message);
    crew->is_halted = true;
}

int crew_count_asking(const Crew *crew)
{
    int count = 0;
    for (const Job *job = crew->jobs; job < crew->jobs + crew->size; job++)
        count += job->held > 0;
    return count;
}

int crew_count_busy(const Crew *crew)
{
    int count = 0;
    for (const Job *job = crew->jobs; job < crew->jobs + crew->size; job++)
        count += job->entry != NULL;
    return count;
}

static void stop_if_spent(Crew *crew)
{
    if (!budget_is_spent(&crew->budget))
        return;
    g_autofree char *message = g_strdup_printf(
        "the budget of %" G_GINT64_FORMAT
        " tokens is spent\nrun the batch again to go on; --budget counts from zero each time",
        crew->budget.limit);
    stop_asking(crew, "budget", message);
}

static Job *longest_waiting(Crew *crew)
{
    Job *first = NULL;
    for (Job *job = crew->jobs; job < crew->jobs + crew->size; job++)
        if (job->wanted && (!first || job->started < first->started))
            first = job;
    return first;
}

static void answer_questions(Crew *crew)
{
    for (Job *job; (job = longest_waiting(crew));) {
        stop_if_spent(crew);
        if (!crew->stop && !budget_hold(&crew->budget, job->wanted))
            return;
        job->was_refused = crew->stop != NULL;
        job->held = crew->stop ? 0 : job->wanted;
        job->wanted = 0;
        g_autoptr(json_t) reply = json_pack("{s:s*}", "refusal", crew->stop);
        worker_send(&job->worker, reply);
    }
}

static void settle(Crew *crew, Job *job, gint64 spent)
{
    budget_settle(&crew->budget, job->held, spent);
    job->held = 0;
    job->last_spent = spent;
    if (spent > 0)
        crew->refusals = 0;
}

/* A question that was dropped may still be billed. */
static Entry *release(Crew *crew, Job *job)
{
    if (job->held)
        settle(crew, job, job->likely);
    Entry *entry = job->entry;
    entry->is_active = false;
    *job = (Job){.worker = job->worker};
    return entry;
}

/* Returns whether the trouble is the whole batch's, and so is told once. */
static bool weigh_fault(Crew *crew, const Job *job, Fault fault, const char *message)
{
    if (!fault || job->was_refused)
        return fault != FAULT_NONE;
    if (fault == FAULT_MACHINE)
        crew_halt(crew, "machine", message);
    else if (fault == FAULT_MODEL || (job->last_spent == 0 && ++crew->refusals >= MOST_REFUSALS))
        stop_asking(crew, "model", message);
    return g_strcmp0(crew->stop, message) == 0;
}

static void take_outcome(Crew *crew, Job *job, const json_t *outcome)
{
    const char *message = json_get_string(outcome, "message");
    bool is_common = weigh_fault(crew, job, (Fault)json_get_integer(outcome, "fault"), message);
    Entry *entry = release(crew, job);
    if (json_is_true(json_object_get(outcome, "is_busy"))) {
        entry->is_due = true;
        entry->not_before = g_get_monotonic_time() + BUSY_PAUSE_US;
        return;
    }
    entry->state = (State)json_get_integer(outcome, "state");
    entry->is_skipped = json_is_true(json_object_get(outcome, "was_done"));
    entry->is_reused |= json_is_true(json_object_get(outcome, "is_reused"));
    entry_set_message(entry, is_common ? NULL : message);
    if (!is_common)
        crew->on_end(entry, crew->user);
}

static void take_death(Crew *crew, Job *job)
{
    int status = worker_end(&job->worker, true);
    if (!job->entry)
        return;
    g_autoptr(json_t) outcome =
        json_pack("{s:o}", "message",
                  json_sprintf("its job ended unexpectedly, with %s %d\nrun the batch again",
                               WIFEXITED(status) ? "status" : "signal",
                               WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status)));
    take_outcome(crew, job, outcome);
}

static void hear(Crew *crew, Job *job)
{
    g_autoptr(json_t) message = worker_receive(&job->worker);
    const char *type = json_get_string(message, "type");
    if (!type) {
        take_death(crew, job);
    } else if (g_str_equal(type, "run")) {
        g_free(job->entry->run);
        job->entry->run = g_strdup(json_get_string(message, "run"));
    } else if (g_str_equal(type, "ask")) {
        job->wanted = json_get_integer(message, "most");
        job->likely = json_get_integer(message, "likely");
        job->is_computing = false;
    } else if (g_str_equal(type, "spent")) {
        settle(crew, job, json_get_integer(message, "tokens"));
    } else {
        take_outcome(crew, job, message);
    }
}

static void start(Crew *crew, Job *job, Entry *entry)
{
    g_autoptr(GError) error = NULL;
    if (!job->worker.pid && !worker_start(&job->worker, crew->setup, &error)) {
        crew_halt(crew, "machine", error->message);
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
static Job *job_for(Crew *crew, const Entry *entry, guint cores)
{
    Job *idle = NULL;
    guint computing = 0;
    for (Job *job = crew->jobs; job < crew->jobs + crew->size; job++) {
        idle = idle ?: job->entry ? NULL : job;
        computing += job->is_computing;
    }
    return entry->needs_model || computing < cores ? idle : NULL;
}

/* Returns whether any of them has still to start. */
static bool start_due(Crew *crew, bool those_that_failed)
{
    bool is_any_left = false;
    guint cores = remote_is_set() ? MOST_JOBS : g_get_num_processors();
    gint64 now = g_get_monotonic_time();
    for (guint i = 0; i < crew->entries->len && !crew->is_halted; i++) {
        Entry *entry = crew->entries->pdata[i];
        if (!entry->is_due || entry->has_failed_before != those_that_failed)
            continue;
        if (entry->needs_model)
            stop_if_spent(crew);
        if (entry->needs_model && crew->stop)
            continue;
        Job *job = now >= entry->not_before ? job_for(crew, entry, cores) : NULL;
        if (job)
            start(crew, job, entry);
        is_any_left |= !job;
    }
    return is_any_left;
}

bool crew_step(Crew *crew, int milliseconds)
{
    /* What failed last time goes last, so that it cannot keep the rest from their turn. */
    bool is_any_left = start_due(crew, false);
    is_any_left |= start_due(crew, true);
    answer_questions(crew);
    if (!is_any_left && crew_count_busy(crew) == 0)
        return false;

    struct pollfd channels[MOST_JOBS];
    for (int i = 0; i < crew->size; i++)
        channels[i] = (struct pollfd){crew->jobs[i].worker.pid ? crew->jobs[i].worker.channel : -1,
                                      POLLIN, 0};
    poll(channels, crew->size, milliseconds);
    for (int i = 0; i < crew->size; i++)
        if (channels[i].revents)
            hear(crew, &crew->jobs[i]);
    return true;
}

void crew_drop_jobs(Crew *crew, bool even_asking)
{
    for (Job *job = crew->jobs; job < crew->jobs + crew->size; job++)
        if (job->entry && (even_asking || !job->held)) {
            worker_end(&job->worker, true);
            release(crew, job);
        }
}

void crew_clear(Crew *crew)
{
    crew_drop_jobs(crew, true);
    for (Job *job = crew->jobs; job < crew->jobs + crew->size; job++)
        worker_dismiss(&job->worker);
    for (Job *job = crew->jobs; job < crew->jobs + crew->size; job++)
        worker_end(&job->worker, false);
    g_clear_pointer(&crew->stop, g_free);
}
