#include "jobs/fleet/runner.h"

#include <string.h>

#include "base/config.h"
#include "base/elapsed.h"
#include "execute/harness/job.h"
#include "execute/harness/kernel_choice.h"
#include "market/bars_format.h"
#include "market/providers/provider.h"
#include "verify/gate.h"

/* One failure may be the request's doing. Two in a row, and this machine would fail everyone's. */
#define MOST_SANDBOX_FAILURES 2

static const char *const NEEDLESS_SECRETS[] = {"DEEPSEEK_API_KEY", "RBI_LLM_KEY",
                                               "RBI_WEBHOOK_SECRET", NULL};

static void warn_of_secrets(const char *const *names, RunnerLog *log)
{
    for (; *names; names++)
        if (config_get(*names))
            log("warning", json_pack("{s:s+}", "message", *names,
                                     " is set; a machine that runs strategies should not hold it"));
}

Runner *runner_new(const RunnerOptions *options, GError **error)
{
    Limits limits;
    double grace = 0, cache_mib = 0;
    if (!limits_from_settings(&limits, 0, error) ||
        !config_read("RBI_WORKER_GRACE", &grace, error) ||
        !config_read("RBI_WORKER_CACHE", &cache_mib, error) || !kernel_choose(options->log, error))
        return NULL;
    json_t *versions = python_versions(error);
    if (!versions)
        return NULL;
    warn_of_secrets(NEEDLESS_SECRETS, options->log);
    warn_of_secrets(provider_key_settings(), options->log);
    Runner *runner = g_new(Runner, 1);
    *runner = (Runner){*options,
                       json_pack("{s:s, s:i, s:o}", "worker",
                                 EXCERPT(options->name ?: g_get_host_name(), 64), "slots",
                                 options->slots, "runtime", versions),
                       limits,
                       grace,
                       bars_cache_new((gsize)(cache_mib * MIB)),
                       .threads = g_ptr_array_new()};
    return runner;
}

void runner_join(Runner *runner)
{
    while (runner->threads->len > 0)
        g_thread_join(g_ptr_array_steal_index(runner->threads, 0));
}

void runner_free(Runner *runner)
{
    runner_join(runner);
    g_ptr_array_unref(runner->threads);
    bars_cache_free(runner->cache);
    json_decref(runner->identity);
    if (runner->fatal)
        g_error_free(runner->fatal);
    g_free(runner);
}

const char *runner_name(const Runner *runner)
{
    return json_get_string(runner->identity, "worker");
}

typedef struct {
    const Runner *runner;
    int slot;
    SlotMain *main;
    void *user;
    GAsyncQueue *verdict; /* for the first slot, whose lane the check uses: a GError, or itself */
} Start;

static void *run_slot(void *data)
{
    g_autofree Start *start = data;
    GError *error = NULL;
    bool may_go = !start->verdict || kernel_check_layers(&error);
    if (start->verdict)
        g_async_queue_push(start->verdict, error ?: (void *)start->verdict);
    if (may_go) {
        python_warm_lane(start->slot, NULL, &start->runner->limits, NULL);
        start->main(start->slot, start->user);
    }
    python_stop_lane(start->slot);
    return NULL;
}

static void start_slot(Runner *runner, Start start)
{
    g_ptr_array_add(runner->threads,
                    g_thread_new("slot", run_slot, g_memdup2(&start, sizeof start)));
}

bool runner_start(Runner *runner, SlotMain *slot_main, void *user, GError **error)
{
    g_autoptr(GAsyncQueue) verdict = g_async_queue_new();
    start_slot(runner, (Start){runner, 0, slot_main, user, verdict});
    void *failure = g_async_queue_pop(verdict);
    if (failure != verdict)
        return (g_propagate_error(error, failure), false);
    for (int slot = 1; slot < runner->options.slots; slot++)
        start_slot(runner, (Start){runner, slot, slot_main, user, NULL});
    return true;
}

/* One at a time, since the gate fills its tables on first use. */
static bool pass_gate(const char *code, GError **error)
{
    static GMutex lock;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    g_autoptr(Verdict) verdict = gate_check(code, strlen(code));
    if (verdict_passes(verdict))
        return true;
    g_autoptr(json_t) document = verdict_to_json(verdict);
    const json_t *finding = NULL;
    FOR_EACH_ITEM (each, json_object_get(document, "findings"))
        if (!json_says(finding = each, "severity", "low"))
            break;
    return error_set(
        error, ERROR_REJECTED,
        "its safety check rejects the code, at line %d: %s\nrun the same version of rbi on both",
        (int)json_get_integer(finding, "line"), json_get_string(finding, "message"));
}

static Bars *decode(GBytes *encoded, const Variation *variation, GError **error)
{
    g_autoptr(Bars) bars = bars_decode(encoded, "", NULL);
    if (!bars || bars->count < MAX(2, variation ? variation->real_bars : 0))
        return error_null(
            error, ERROR_INPUT,
            "the bars are damaged, or too few\nsend them with the same version of rbi");
    return g_steal_pointer(&bars);
}

static void note_backtest(const Runner *runner, const BacktestJob *job, gint64 started)
{
    g_autofree char *hash = sha256_hex(job->code, strlen(job->code));
    double seconds = seconds_since(started);
    runner->options.log("backtest", json_pack("{s:s, s:s, s:f}", "code_sha256", hash, "bars_sha256",
                                              job->bars_sha256, "seconds", seconds));
}

void runner_give_up(Runner *runner, const GError *cause)
{
    GError *none = NULL, *copy = g_error_copy(cause);
    if (!atomic_compare_exchange_strong(&runner->fatal, &none, copy))
        g_error_free(copy);
}

bool runner_conclude(const Runner *runner, GError **error)
{
    if (runner->fatal)
        return (g_propagate_error(error, g_error_copy(runner->fatal)), false);
    runner->options.log("stopped", NULL);
    return true;
}

static SandboxOutcome *confine(Runner *runner, int slot, const BacktestJob *job,
                               const Variation *variation, const atomic_bool *stop, GError **error)
{
    g_auto(Fd) packed = -1;
    GError *cause = NULL;
    SandboxOutcome *outcome = job_submit(slot, job, variation, &packed, stop, &cause)
                                  ? python_collect_lane(slot, &cause)
                                  : NULL;
    runner->failures[slot] = outcome || *stop ? 0 : runner->failures[slot] + 1;
    if (runner->failures[slot] == MOST_SANDBOX_FAILURES)
        runner_give_up(runner, cause);
    if (cause)
        g_propagate_error(error, cause);
    return outcome;
}

GBytes *runner_do(Runner *runner, int slot, const JobRequest *job_request, GBytes *bars,
                  const atomic_bool *stop, GError **error)
{
    gint64 started = g_get_monotonic_time();
    BacktestJob job = job_request->job;
    g_autoptr(Bars) decoded =
        pass_gate(job.code, error) ? decode(bars, job_request->variation, error) : NULL;
    if (!decoded)
        return NULL;
    job.bars = decoded;
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        job.limits.of[limit] = MIN(job.limits.of[limit], runner->limits.of[limit]);

    g_autoptr(SandboxOutcome) outcome =
        confine(runner, slot, &job, job_request->variation, stop, error);
    if (!outcome)
        return NULL;
    if (*stop)
        return error_null(error, ERROR_UNAVAILABLE, "the backtest was stopped\nsend it again");
    note_backtest(runner, &job, started);
    return answer_write(runner->identity, &job.limits, outcome);
}

GBytes *runner_refuse(const Runner *runner, const GError *cause)
{
    runner->options.log("refused",
                        json_pack("{s:o}", "message", json_clean_string(cause->message)));
    const char *code = cause->code == ERROR_REJECTED   ? "rejected"
                       : cause->code == ERROR_INPUT    ? "bad_request"
                       : cause->code == ERROR_STRATEGY ? "gave_up"
                                                       : REFUSAL_BROKEN;
    return answer_write_refusal(code, cause->message);
}
