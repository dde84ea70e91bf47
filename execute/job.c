#include "execute/job.h"

#include <errno.h>
#include <signal.h>

#include "execute/python.h"
#include "execute/reply.h"

#define DEFAULT_CASH 1000000.0
#define DEFAULT_COMMISSION 0.001

json_t *job_describe(const BacktestJob *job, GError **error)
{
    json_t *defaults = json_pack("{s:f, s:f, s:b}", "cash", DEFAULT_CASH, "commission",
                                 DEFAULT_COMMISSION, "finalize_trades", true);
    json_t *names = json_array();
    for (guint i = 0; i < job->bars->column_count; i++)
        json_array_append_new(names, json_string(job->bars->names[i]));
    json_t *bars = json_pack("{s:I, s:o}", "count", (json_int_t)job->bars->count, "columns", names);
    return json_pack("{s:s, s:o, s:s, s:s?, s:o, s:o, s:o, s:b, s:b, s:b}", "task", "backtest",
                     "bars", bars, "code", job->code, "strategy", job->strategy, "defaults",
                     defaults, "settings", json_deep_copy(job->settings), "params",
                     json_deep_copy(job->params), "with_ledger", job->detail != DETAIL_ORDERS,
                     "with_orders", job->detail != DETAIL_LEDGER, "native",
                     job->engine == ENGINE_NATIVE)
               ?: error_null(error, ERROR_INPUT, "the code is not UTF-8\nsave it as UTF-8 text");
}

Fd job_pack_bars(const Bars *bars, GError **error)
{
    g_autofree const void **pieces = g_new(const void *, 1 + bars->column_count);
    pieces[0] = bars->time;
    for (guint i = 0; i < bars->column_count; i++)
        pieces[1 + i] = bars->columns[i];
    Fd fd = fd_sealed(pieces, 1 + bars->column_count, bars->count * sizeof(double));
    if (fd < 0)
        error_set(error, ERROR_UNAVAILABLE,
                  "cannot hand the bars to the sandbox: %s\nfree some memory, or use fewer bars",
                  g_strerror(errno));
    return fd;
}

bool job_submit(gsize lane, const BacktestJob *job, const json_t *description, Fd bars,
                GError **error)
{
    return python_submit(
        lane, &(PythonJob){description, bars, reply_size_limit(job->bars), &job->limits}, error);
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

Backtest *job_read_outcome(const BacktestJob *job, const SandboxOutcome *outcome, GError **error)
{
    return check_end(outcome, &job->limits, error) ? reply_parse(outcome->result, job, error)
                                                   : NULL;
}

double job_guess_seconds(const Bars *bars)
{
    return 0.015 + 1e-6 * (double)bars->count;
}

gsize job_lanes_worth(double seconds)
{
    return (gsize)MIN(1 + seconds / WARM_UP_SECONDS, MIN(g_get_num_processors(), MOST_LANES));
}
