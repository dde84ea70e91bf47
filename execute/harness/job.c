#include "execute/harness/job.h"

#include <errno.h>
#include <signal.h>

#include "execute/harness/handover.h"
#include "execute/harness/python.h"
#include "execute/harness/reply.h"
#include "market/terms.h"

static json_t *describe(const BacktestJob *job, const Bars *bars)
{
    json_t *defaults = terms_defaults(job->settings);
    return json_pack("{s:s, s:o, s:s, s:s?, s:o, s:o, s:o, s:b, s:b, s:b}", "task", "backtest",
                     "bars", handover_describe(job, bars), "code", job->code, "strategy",
                     job->strategy, "defaults", defaults, "settings", json_deep_copy(job->settings),
                     "params", json_deep_copy(job->params), "with_ledger",
                     job->detail != DETAIL_ORDERS, "with_orders", job->detail != DETAIL_LEDGER,
                     "native", job->engine == ENGINE_NATIVE);
}

/* Returns a file with the bars, or -1. */
static Fd pack_bars(const Bars *bars, GError **error)
{
    g_autoptr(GPtrArray) series = handover_list_series(bars);
    Fd fd =
        fd_sealed((const void *const *)series->pdata, series->len, bars->count * sizeof(double));
    if (fd < 0)
        error_set(error, ERROR_UNAVAILABLE,
                  "cannot hand the bars to the sandbox: %s\nfree some memory, or use fewer bars",
                  g_strerror(errno));
    return fd;
}

static Fd pack_varied_bars(const Bars *view, const Variation *variation, GError **error)
{
    g_autoptr(Bars) falsified = variation_falsify(view, variation);
    return pack_bars(falsified ?: view, error);
}

bool job_submit(gsize lane, const BacktestJob *job, const Variation *variation, Fd *packed,
                const atomic_bool *stop, GError **error)
{
    Bars view = variation_view(job, variation);
    Universe narrowed;
    bool is_wider = handover_narrow(job, variation ? variation->params : NULL, &view, &narrowed);
    g_autoptr(json_t) description = describe(job, &view);
    if (!description)
        return error_set(error, ERROR_INPUT, "the code is not UTF-8\nsave it as UTF-8 text");
    if (variation)
        variation_describe(variation, description);

    g_auto(Fd) own = -1;
    bool differs = variation && (variation->bars || variation->real_bars > 0 || is_wider);
    Fd *bars = differs ? &own : packed;
    if (*bars < 0)
        *bars = pack_varied_bars(&view, variation, error);
    PythonJob task = {description, *bars, reply_size_limit(&view), &job->limits, stop};
    return *bars >= 0 && python_submit(lane, &task, error);
}

static json_t *describe_task(const BacktestJob *job, const Bars *view, const char *task)
{
    json_t *description = describe(job, view);
    json_object_update_new(description, json_pack("{s:s, s:b}", "task", task, "is_quiet", true));
    return description;
}

bool job_submit_chain(gsize lane, const BacktestJob *job, Fd link, GError **error)
{
    Bars view = *job->bars;
    Universe narrowed;
    handover_narrow(job, NULL, &view, &narrowed);
    g_autoptr(json_t) description = describe_task(job, &view, "chain");
    return python_submit(lane, &(PythonJob){description, link, .limits = &job->limits}, error);
}

json_t *job_describe_points(const BacktestJob *job, const Variation *variations, gsize count,
                            Fd *packed)
{
    g_autoptr(json_t) varied = json_object();
    g_autoptr(json_t) values = json_array();
    for (gsize i = 0; i < count; i++) {
        json_object_update(varied, variations[i].params);
        json_array_append(values, variations[i].params);
    }
    Bars view = *job->bars;
    Universe narrowed;
    handover_narrow(job, values, &view, &narrowed);
    json_t *description = describe_task(job, &view, "points");
    json_object_set(description, "varied", varied);
    *packed = description ? pack_bars(&view, NULL) : -1;
    return description;
}

static bool check_end(const SandboxOutcome *outcome, const Limits *limits, GError **error)
{
    if (outcome->end == SANDBOX_HIT_LIMIT)
        return limit_error(limits, outcome->limit, error);
    if (outcome->end == SANDBOX_RESULT_TOO_LARGE)
        return error_set(error, ERROR_STRATEGY,
                         "the strategy's result is larger than the limit of %d trades allows\n"
                         "use a shorter period, or trade less often",
                         MOST_TRADES);
    if (outcome->status == 128 + SIGKILL)
        return error_set(error, ERROR_STRATEGY,
                         "the system killed the strategy, at the CPU limit or for lack of memory\n"
                         "use fewer bars, or raise RBI_LIMIT_CPU");
    if (outcome->status != 0 || g_bytes_get_size(outcome->result) == 0)
        return error_set(error, ERROR_STRATEGY,
                         "the strategy's result is not valid: its process ended early (%s)\n"
                         "see its output; a library that runs out of memory can end this way",
                         outcome->status > 128 ? g_strsignal(outcome->status - 128) : "it exited");
    return true;
}

Backtest *job_read_outcome(const BacktestJob *job, const Variation *variation,
                           const SandboxOutcome *outcome, GError **error)
{
    Bars view = variation_view(job, variation);
    BacktestJob varied = *job;
    varied.bars = &view;
    Backtest *backtest = check_end(outcome, &job->limits, error)
                             ? reply_parse(outcome->result, &varied, error)
                             : NULL;
    if (backtest)
        backtest->kernel = outcome->kernel;
    return backtest;
}

char *job_read_output(const SandboxOutcome *outcome)
{
    g_autofree char *output =
        text_clean(bytes_text(outcome->output), (gssize)g_bytes_get_size(outcome->output));
    g_autofree char *errors =
        text_clean(bytes_text(outcome->errors), (gssize)g_bytes_get_size(outcome->errors));
    return g_strconcat(output, errors, NULL);
}

double job_guess_seconds(const Bars *bars)
{
    double members = bars->universe ? (double)universe_count(bars->universe) : 0;
    return 0.015 + (1e-6 + 3e-8 * members) * (double)bars->count;
}

gsize job_lanes_worth(double seconds)
{
    return (gsize)MIN(1 + seconds / WARM_UP_SECONDS, MIN(g_get_num_processors(), MOST_LANES));
}
