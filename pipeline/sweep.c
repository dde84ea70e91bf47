#include "pipeline/sweep.h"

#include <string.h>

#include "base/file.h"
#include "base/log.h"
#include "base/message.h"
#include "base/text.h"
#include "execute/backtest.h"
#include "execute/harness/python.h"
#include "market/snapshot.h"
#include "pipeline/backtest/journal.h"
#include "pipeline/backtest/sweeps.h"
#include "pipeline/backtest/trials.h"
#include "pipeline/pipeline.h"
#include "pipeline/run/attempt.h"
#include "pipeline/run/files.h"
#include "pipeline/run/plan.h"
#include "results/sweep/grid.h"
#include "results/sweep/sweep.h"
#include "verify/adapt/parameters.h"

static Plan *latest_plan(const Run *run)
{
    return run_plan(run, run->backtests->len);
}

/* A rerun that failed must not stand in the way. */
void sweep_prepare(Run *run, gsize number)
{
    if (number)
        plans_append(run, NULL, 0);
    if (number || run->status == STATUS_DONE)
        repair_close(run);
}

/* Only code that passed the gate and was approved may run, whatever the caller did before. */
static Result *read_basis(const Run *run, gsize number, GError **error)
{
    gsize attempt = attempt_count(run);
    g_autoptr(Result) result = run_read_result(run, number, error);
    if (result && ((gsize)result->attempt != attempt || !attempt_is_approved(run, attempt)))
        return error_null(error, ERROR_APPROVAL, "the latest code has no result yet\n" RESUME("%s"),
                          run->id);
    return g_steal_pointer(&result);
}

static bool can_sweep(const Result *result, const json_t *axes, GError **error)
{
    FOR_EACH_ITEM (axe, axes) {
        const char *name = json_get_string(axe, "name");
        if (!json_object_get(result->params, name))
            return parameters_refuse(result->strategy, name, result->params, error);
    }
    int bars = (int)result->bars;
    return bars >= SWEEP_FEWEST_BARS ||
           error_set(error, ERROR_INPUT,
                     "%d bars are too few to split into in-sample and out-of-sample parts\n" PASS(
                         "data") " with at least %d",
                     bars, SWEEP_FEWEST_BARS);
}

typedef struct {
    Sweep *sweep;
    Journal *journal;
    const Bars *bars;
    const gsize *points; /* of the variations that are under way */
    gsize count, finished, failed;
    GError *first_failure; /* that of point 0 */
} Progress;

static void take_point(gsize index, const Backtest *backtest, const GError *error, void *user)
{
    Progress *progress = user;
    gsize point = progress->points[index];
    if (backtest) {
        sweep_add_ledger(progress->sweep, point, backtest->own_bars ?: progress->bars,
                         &backtest->ledger);
    } else {
        sweep_add_failure(progress->sweep, point, error->message);
        progress->failed++;
        if (point == 0)
            progress->first_failure = g_error_copy(error);
    }
    journal_add(progress->journal, sweep_note(progress->sweep, point));
    log_progress("sweep", "%zu of %zu combinations, %zu failed", ++progress->finished,
                 progress->count, progress->failed);
}

static bool run_wanted(Progress *progress, const BacktestJob *job, const json_t *grid,
                       GError **error)
{
    g_autofree Variation *variations = g_new0(Variation, progress->count);
    g_autofree gsize *points = g_new(gsize, progress->count);
    progress->points = points;
    for (;;) {
        gsize count = 0;
        FOR_EACH_ITEM (params, grid) {
            if (!sweep_wants(progress->sweep, params_index))
                continue;
            points[count] = params_index;
            variations[count++].params = params;
        }
        if (count == 0)
            return true;
        progress->finished = progress->count - count;
        if (progress->finished > 0)
            log_step("sweep", "resuming: %zu of %zu combinations are done", progress->finished,
                     progress->count);
        if (!backtest_run_many(job, variations, count, take_point, progress, error))
            return false;
    }
}

static bool run_points(Sweep *sweep, Journal *journal, const BacktestJob *job, const json_t *grid,
                       GError **error)
{
    FOR_EACH_ITEM (note, journal_notes(journal))
        sweep_recall(sweep, note);
    Progress progress = {sweep, journal, job->bars, .count = json_array_size(grid)};
    bool has_run = run_wanted(&progress, job, grid, error);
    log_progress_end();
    g_autoptr(GError) failure = progress.first_failure;
    if (!has_run || progress.failed < progress.count)
        return has_run;
    journal_discard(journal);
    g_propagate_prefixed_error(error, g_steal_pointer(&failure),
                               "every combination failed; the first: ");
    return false;
}

/* Runs the grid, and adds what came of it to `record`. */
static bool fill_record(const Run *run, const Result *result, json_t *record, Journal *journal,
                        GError **error)
{
    const Plan *plan = run_plan(run, result->number);
    g_autoptr(GBytes) code = run_read(run, latest_file(run, FILE_CODE).path, error);
    g_autoptr(Bars) bars = code ? snapshot_load(plan->data_sha256, error) : NULL;
    if (!bars)
        return false;
    const char *tested_sha256 = result->tested_sha256;
    g_autoptr(Bars) own_bars = tested_sha256 ? snapshot_load(tested_sha256, error) : NULL;
    BacktestJob job;
    if ((tested_sha256 && !own_bars) || !plan_to_job(plan, bytes_text(code), bars, &job, error))
        return false;

    g_autoptr(json_t) grid = sweep_grid_of(json_object_get(record, "axes"));
    g_autoptr(Sweep) sweep = sweep_new(own_bars ?: bars, grid);
    log_step("sweep", "a grid of %zu on %zu bars of %s, in the sandbox", json_array_size(grid),
             bars->count, plan->data);
    if (!run_points(sweep, journal, &job, grid, error))
        return false;
    json_object_set(record, "points", sweep_points(sweep));
    g_autoptr(json_t) records = json_pack("[O]", record);
    g_autoptr(json_t) count = trials_enter(run, records, bars, error);
    if (!count)
        return false;
    json_object_update(record, count);
    g_autoptr(json_t) history = run_records(run);
    sweep_report(sweep, record, history);
    return true;
}

static json_t *new_record(const Run *run, const Result *result, json_t *axes)
{
    return json_pack("{s:I, s:I, s:o, s:s*, s:s*, s:s*, s:s*, s:O*, s:O*, s:O}", "number",
                     sweeps_next_number(run), "based_on", (json_int_t)result->number, "created",
                     run_time_now(), "code_sha256", result->code_sha256, "strategy",
                     result->strategy, "data", result->data, "data_sha256", result->data_sha256,
                     "params", result->params, "settings", result->settings, "axes", axes);
}

/* Parameters can switch a cheat on, so the chosen point needs checks of its own. The plan is
 * copied, as a rerun would read the data afresh, and it may have changed or gone. */
static void plan_choice(Run *run, const json_t *record)
{
    g_autoptr(Plan) plan =
        plan_copy(run_plan(run, json_get_integer(record, "based_on")) ?: latest_plan(run));
    json_object_update(plan->params, json_object_get(json_object_get(record, "chosen"), "params"));
    plan->sweep = json_get_integer(record, "number");
    plans_append(run, &plan, 1);
}

static bool check_choice(Run *run, json_t *record, const Approver *approver, GError **error)
{
    json_t *chosen = json_object_get(record, "chosen");
    if (!json_is_object(chosen) || json_is_integer(json_object_get(chosen, "result")))
        return trials_review_verdicts(run, error);
    if (latest_plan(run)->sweep != json_get_integer(record, "number"))
        plan_choice(run, record);
    json_object_set_new(chosen, "result", json_integer((json_int_t)run->backtests->len));
    return pipeline_advance(run, approver, error) && sweeps_store(run, record, error);
}

bool sweep_check_choice(Run *run, json_t *record, const Approver *approver, GError **error)
{
    if (!check_choice(run, record, approver, error))
        return false;
    journal_remove(run, record);
    return true;
}

json_t *sweep_unfinished(const Run *run)
{
    g_autoptr(json_t) head = journal_latest(run);
    json_t *record = json_object_get(head, "record");
    const char *code_sha256 = record ? run_hash(run, latest_file(run, FILE_CODE).path) : NULL;
    if (!code_sha256 || !json_says(record, "code_sha256", code_sha256) ||
        attempt_working_copy_differs(run, code_sha256))
        return NULL;
    g_autoptr(json_t) stored = sweeps_find(run, record);
    bool is_last = json_get_integer(head, "results") == run->backtests->len ||
                   (stored && latest_plan(run)->sweep == json_get_integer(stored, "number"));
    return is_last ? json_incref(record) : NULL;
}

/* The latest result may be that of the chosen point, if the sweep was stopped after it was planned.
 */
static gsize choose_basis(const Run *run, const json_t *axes)
{
    g_autoptr(json_t) stopped = sweep_unfinished(run);
    g_autoptr(json_t) stored = sweeps_find(run, stopped);
    return json_equal(json_object_get(stored, "axes"), axes)
               ? (gsize)json_get_integer(stored, "based_on")
               : run->backtests->len;
}

/* Of all that a point's figures depend on. Free with g_free(). */
static char *key_of(const Run *run, const Result *result, const json_t *record)
{
    g_autoptr(json_t) inputs = json_copy((json_t *)record);
    for (const char *const *key = (const char *[]){"number", "based_on", "created", NULL}; *key;
         key++)
        json_object_del(inputs, *key);
    json_object_set_new(inputs, "plan", plan_recipe(run_plan(run, result->number)));
    json_object_set_new(inputs, "attempt", json_integer(result->attempt));
    json_object_set_new(inputs, "runtime", python_versions(NULL));
    json_object_set_new(inputs, "rbi", json_string(RBI_VERSION));
    g_autofree char *text = json_dumps(inputs, JSON_SORT_KEYS);
    return sha256_hex(text, strlen(text));
}

json_t *pipeline_sweep(Run *run, gsize number, json_t *axes, const Approver *approver,
                       GError **error)
{
    g_autoptr(Result) result = read_basis(run, number ?: choose_basis(run, axes), error);
    if (!result || !can_sweep(result, axes, error))
        return NULL;
    g_autoptr(json_t) record = new_record(run, result, axes);
    g_autofree char *key = key_of(run, result, record);
    g_autoptr(Journal) journal = journal_open(run, key, record, error);
    if (!journal)
        return NULL;

    /* Stored before the chosen point runs, so that its result counts these trials. */
    json_t *stored = sweeps_find(run, record);
    if (stored)
        set_json(&record, stored);
    else if (!fill_record(run, result, record, journal, error) || !sweeps_store(run, record, error))
        return NULL;
    return sweep_check_choice(run, record, approver, error) ? g_steal_pointer(&record) : NULL;
}
