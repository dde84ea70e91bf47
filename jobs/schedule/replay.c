#include "jobs/schedule/replay.h"

#include <string.h>

#include "base/file.h"
#include "base/log.h"
#include "jobs/schedule/binding.h"
#include "jobs/schedule/position.h"
#include "pipeline/backtest/build_result.h"
#include "pipeline/run/files.h"
#include "pipeline/run/plan.h"
#include "pipeline/run/schedules.h"
#include "results/audit.h"

void replay_free(Replay *replay)
{
    g_clear_pointer(&replay->code, g_bytes_unref);
    g_clear_pointer(&replay->backtest, backtest_free);
    ledger_clear(&replay->ledger);
    plan_free(replay->plan);
    g_free(replay->output);
    g_free(replay);
}

/* A schedule keeps the costs of its backtest, whatever the defaults become. */
static json_t *fixed_settings(const Schedule *entry, json_t *stated)
{
    json_t *settings = json_object();
    FOR_EACH_MEMBER (name, value, entry->settings)
        if (json_is_number(value))
            json_object_set(settings, name, value);
    json_object_update(settings, stated);
    return settings;
}

Replay *replay_run(const Run *run, const Schedule *entry, const Bars *bars, GError **error)
{
    g_autoptr(Replay) replay = g_new0(Replay, 1);
    Plan *plan = replay->plan = scheduled_plan(entry);
    if (plan_is_from_first_release(plan) && json_get_flag(plan->settings, "fractional"))
        set_text(&plan->engine, "reference");
    set_json(&plan->settings, fixed_settings(entry, plan->settings));
    if (!(replay->code = binding_read_code(run, entry, error)) ||
        !plan_to_job(plan, bytes_text(replay->code), bars, &replay->job, error))
        return NULL;
    replay->job.detail = DETAIL_ALL;
    log_step("execute", "%zu bars of %s, in the sandbox", bars->count, entry->data);
    if (!(replay->backtest = backtest_run(&replay->job, &replay->output, error)))
        return NULL;
    replay->bars = replay->backtest->own_bars ?: bars;
    position_settle(replay->backtest, replay->bars->count, &replay->ledger);
    return g_steal_pointer(&replay);
}

/* On the reference engine the position is the strategy's word, as the trades are. With the closed
 * trades, it must add up to the same equity, bar for bar. */
static bool check_position(const Replay *replay, const Result *result, GError **error)
{
    if (!replay->ledger.is_librarys ||
        g_strcmp0(result->checks.audit, "pass") != 0) /* the result says so already */
        return true;
    g_autofree char *fault =
        audit_ledger(replay->bars, &replay->ledger, replay->backtest->settings);
    return !fault || error_set(error, ERROR_STRATEGY,
                               "the strategy's position does not agree with its trades: %s\ncheck "
                               "that the code does not change backtesting.py's internals",
                               fault);
}

Result *replay_to_result(const Replay *replay, const Schedule *entry, const char *data_sha256,
                         Warnings *warnings, GByteArray *memo, GError **error)
{
    Plan *plan = replay->plan;
    plan->attempt = entry->attempt;
    set_text(&plan->data, entry->data);
    set_text(&plan->data_sha256, data_sha256);
    set_json(&plan->warnings, json_incref(warnings));
    g_autoptr(Result) result = result_build(plan, &replay->job, replay->backtest, error);
    if (!result || !check_position(replay, result, error))
        return NULL;
    set_text(&result->schedule, entry->id);
    json_int_t trials = entry->state.trials;
    return result_finish(result, &replay->job, replay->backtest, trials, memo, error)
               ? g_steal_pointer(&result)
               : NULL;
}

static void add_file(Draft *draft, const char *name, GBytes *bytes)
{
    if (bytes)
        g_hash_table_insert(draft->result_files, g_strdup(name), bytes);
}

void replay_add_result(const Replay *replay, Result *result, Draft *draft)
{
    const Backtest *backtest = replay->backtest;
    if (backtest->own_bars)
        result->tested_sha256 = draft_put_bars(draft, backtest->own_bars);
    draft->result = result;
    for (const ResultFile *file = RESULT_FILES; file->name; file++)
        add_file(draft, file->name, file->make(replay->bars, backtest));
    if (replay->output)
        add_file(draft, FILE_OUTPUT, g_bytes_new(replay->output, strlen(replay->output)));
}
