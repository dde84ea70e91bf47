#include "base/file.h"
#include "base/log.h"
#include "execute/backtest.h"
#include "execute/harness/python.h"
#include "market/snapshot.h"
#include "pipeline/backtest/result.h"
#include "pipeline/backtest/trials.h"
#include "pipeline/run/files.h"
#include "pipeline/run/plan.h"
#include "pipeline/stages/stages.h"

/* The backtests that are still to come count already, so that all get the same verdict in any
 * order. They differ from this one only in their data. */
static json_t *count_trials(const Run *run, gsize number, json_t *result, const Bars *bars,
                            GError **error)
{
    const json_t *plans = run_get(run, "backtests");
    g_autoptr(json_t) records = json_array();
    for (gsize i = number - 1; i < json_array_size(plans); i++) {
        json_t *record = json_copy(result);
        json_object_set(record, "data_sha256",
                        json_object_get(json_array_get(plans, i), "data_sha256"));
        json_array_append_new(records, record);
    }
    return trials_enter(run, records, bars, error);
}

static bool store_result(Run *run, gsize number, json_t *plan, const BacktestJob *job,
                         const Backtest *backtest, GError **error)
{
    g_autoptr(json_t) result = result_build(plan, job, backtest, error);
    if (!result)
        return false;
    g_autofree char *own = backtest->own_bars ? snapshot_save(backtest->own_bars, error) : NULL;
    if (backtest->own_bars && !own)
        return false;
    json_object_update_new(
        result, json_pack("{s:s*, s:I}", "tested_sha256", own, "number", (json_int_t)number));
    g_autoptr(json_t) count = count_trials(run, number, result, job->bars, error);
    json_object_set(result, "trials_counted", json_object_get(count, "trials_counted"));
    if (!count ||
        !result_finish(result, job, backtest, json_get_integer(count, "trials"), NULL, error))
        return false;

    for (const ResultFile *file = RESULT_FILES; file->name; file++) {
        g_autoptr(GBytes) bytes = file->make(backtest->own_bars ?: job->bars, backtest);
        if (!run_write(run, result_file(number, file->name).path, bytes, error))
            return false;
    }
    return run_write_json(run, result_file(number, FILE_RESULT).path, result, error);
}

static bool note_conditions(Run *run, const Limits *limits, GError **error)
{
    json_t *versions = python_versions(error);
    run_set(run, "runtime", versions);
    run_set(run, "limits", limits_to_json(limits));
    return versions && run_save(run, error);
}

static bool execute_plan(Run *run, gsize number, json_t *plan, const char *code, GError **error)
{
    g_autoptr(Bars) bars = snapshot_load(json_get_string(plan, "data_sha256") ?: "", error);
    BacktestJob job;
    json_object_set_new(plan, "attempt", json_integer((json_int_t)attempt_count(run)));
    if (!bars || !plan_to_job(plan, code, bars, &job, error) ||
        !note_conditions(run, &job.limits, error))
        return false;
    job.detail = DETAIL_ALL;

    log_step("execute", "%zu bars of %s, in the sandbox", bars->count,
             json_get_string(plan, "data"));
    g_autofree char *output = NULL;
    g_autoptr(Backtest) backtest = backtest_run(&job, &output, error);
    /* The next attempt reuses a failed backtest's number, so its output goes with its attempt. */
    Name name = backtest ? result_file(number, FILE_OUTPUT) : latest_file(run, FILE_OUTPUT);
    bool kept_output = !output || run_write_text(run, name.path, output, backtest ? error : NULL);
    return backtest && kept_output && store_result(run, number, plan, &job, backtest, error);
}

bool stage_execute(Run *run, const Approver *approver G_GNUC_UNUSED, GError **error)
{
    /* Read against the hash that the gate passed and the approval names. */
    g_autoptr(GBytes) code = run_read(run, latest_file(run, FILE_CODE).path, error);
    if (!code)
        return false;
    plans_renew(run);
    gsize i;
    json_t *plan;
    json_array_foreach (run_get(run, "backtests"), i, plan)
        if (!run_has(run, result_file(i + 1, FILE_RESULT).path) &&
            !execute_plan(run, i + 1, plan, bytes_text(code), error))
            return false;
    return true;
}
