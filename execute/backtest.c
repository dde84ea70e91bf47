#include "execute/backtest.h"

#include "base/file.h"
#include "base/text.h"
#include "execute/job.h"
#include "execute/lookahead.h"
#include "execute/python.h"

static char *clean_output(const SandboxOutcome *outcome)
{
    g_autofree char *output =
        text_clean(bytes_text(outcome->output), (gssize)g_bytes_get_size(outcome->output));
    g_autofree char *errors =
        text_clean(bytes_text(outcome->errors), (gssize)g_bytes_get_size(outcome->errors));
    return g_strconcat(output, errors, NULL);
}

Backtest *backtest_run(const BacktestJob *job, char **output, GError **error)
{
    g_autoptr(json_t) description = job_describe(job, error);
    /* The sandboxes for the checks come up beside the first, on cores that would be idle. */
    double seconds = job->detail == DETAIL_ALL ? LOOKAHEAD_CUTS * job_guess_seconds(job->bars) : 0;
    if (!description || !python_warm_up(MIN(job_lanes_worth(seconds), LOOKAHEAD_CUTS), job->code,
                                        &job->limits, error))
        return NULL;
    gsize lane = 0;
    g_auto(Fd) bars = job_pack_bars(job->bars, error);
    if (bars < 0 || !job_submit(lane, job, description, bars, error))
        return NULL;
    fd_clear(&bars);
    g_autoptr(SandboxOutcome) outcome = python_collect(&lane, error);
    if (!outcome)
        return NULL;
    *output = clean_output(outcome);
    return job_read_outcome(job, outcome, error);
}

void backtest_free(Backtest *backtest)
{
    g_clear_pointer(&backtest->own_bars, bars_free);
    ledger_clear(&backtest->ledger);
    g_free(backtest->strategy);
    g_free(backtest->fallback);
    json_decref(backtest->settings);
    json_decref(backtest->params);
    g_free(backtest->orders);
    json_decref(backtest->series);
    json_decref(backtest->worker);
    g_free(backtest->series_values);
    g_free(backtest);
}
