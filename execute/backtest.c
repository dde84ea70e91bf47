#include "execute/backtest.h"

#include "base/file.h"
#include "base/text.h"
#include "execute/job.h"
#include "execute/python.h"
#include "execute/reply.h"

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
    if (!description)
        return NULL;
    GString *packed = g_string_new(NULL);
    json_object_set_new(description, "bars", job_add_bars(packed, job->bars));
    g_autoptr(GBytes) columns = g_string_free_to_bytes(packed);
    g_autoptr(SandboxOutcome) outcome =
        python_run_job(description, columns, reply_size_limit(job->bars), &job->limits, error);
    if (!outcome)
        return NULL;
    *output = clean_output(outcome);
    return job_check_end(outcome, &job->limits, error) ? reply_parse(outcome->result, job, error)
                                                       : NULL;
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
    g_free(backtest->series_values);
    g_free(backtest);
}
