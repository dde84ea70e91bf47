#include "jobs/schedule/binding.h"

#include "base/message.h"
#include "pipeline/run/approval.h"
#include "pipeline/run/code.h"
#include "pipeline/run/document.h"
#include "pipeline/run/files.h"

static bool is_on(const Result *result, const char *spec)
{
    return g_strcmp0(result->data, spec) == 0;
}

/* Code that is declined through the service leaves its run "rejected" too. */
static bool check_approved(const Run *run, GError **error)
{
    if (run->status == STATUS_REJECTED &&
        (!run->error || g_strcmp0(run->error->stage, "approve") != 0))
        return error_set(error, ERROR_REJECTED,
                         "the safety check rejected the code of run %s\ncorrect it" AT_TERMINAL(
                             ", and run: rbi resume %s"),
                         run->id, run->id);
    if (attempt_count(run) == 0)
        return error_set(error, ERROR_INPUT, "run %s has no code yet\n" RESUME("%s"), run->id,
                         run->id);
    return attempt_is_approved(run, attempt_count(run)) ||
           error_set(error, ERROR_APPROVAL,
                     "the code of run %s is not approved, and only approved code can be "
                     "scheduled\n" REVIEW("%s"),
                     run->id, run->id);
}

Result *binding_choose(const Run *run, const json_t *document, gint64 number, const char *spec,
                       GError **error)
{
    if (!check_approved(run, error))
        return NULL;
    g_autoptr(GPtrArray) backtests = document_backtests(document);
    Result *chosen = NULL;
    FOR_EACH_POINTER (const Result, result, backtests) {
        bool fits =
            number ? result->number == number : (gsize)result->attempt == attempt_count(run);
        if (fits && run_plan(run, result->number) &&
            (!chosen || is_on(result, spec) || !is_on(chosen, spec))) {
            result_free(chosen);
            chosen = g_steal_pointer(&backtests->pdata[result_index]);
        }
    }
    if (!chosen && number)
        return error_null(error, ERROR_INPUT,
                          "run %s has no backtest numbered %" G_GINT64_FORMAT
                          "\n" MENTION("list_results", "list its results with: rbi export %s"),
                          run->id, number, run->id);
    return chosen
               ?: error_null(
                      error, ERROR_INPUT,
                      "the code of run %s has no backtest yet to compare new bars with\n" RESUME(
                          "%s"),
                      run->id, run->id);
}

bool binding_is_same(const json_t *one, const json_t *other)
{
    static const char *const KEYS[] = {"code_sha256", "strategy", "params", "settings"};
    for (gsize i = 0; i < G_N_ELEMENTS(KEYS); i++)
        if (!json_equal(json_object_get(one, KEYS[i]), json_object_get(other, KEYS[i])))
            return false;
    return true;
}

GBytes *binding_read_code(const Run *run, const Schedule *entry, GError **error)
{
    gsize attempt = entry->attempt;
    Name name = attempt_file(attempt, FILE_CODE);
    if (g_strcmp0(run_hash(run, name.path), entry->code_sha256) != 0 ||
        !attempt_is_approved(run, attempt))
        return error_null(error, ERROR_APPROVAL,
                          "the scheduled code no longer has its approval, and did not run\n"
                          "review the run's code, and schedule it again" AT_TERMINAL(
                              "; see what changed with: rbi show %s --provenance"),
                          run->id);
    g_autoptr(GBytes) code = run_read(run, name.path, error);
    g_autoptr(Checked) checked = code ? code_check_again(code) : NULL;
    if (checked && !checked->passes)
        return error_null(
            error, ERROR_REJECTED,
            "the safety check now rejects the scheduled code, and it did not run\nedit the code, "
            "and schedule that run" AT_TERMINAL("; see why with: rbi verify %s/%s"),
            run->dir, name.path);
    return g_steal_pointer(&code);
}

static gint64 time_made(const Result *result)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(result->created ?: "", NULL);
    return time ? g_date_time_to_unix(time) * NANOSECONDS_PER_SECOND +
                      g_date_time_get_microsecond(time) * G_GINT64_CONSTANT(1000)
                : G_MININT64;
}

/* A backtest's last bar is the last that was known, unless it was on other data or stopped at a
 * --to date. Then every bar that is dated before it may have been. */
static gint64 last_known(const Run *run, const Result *result, const char *spec, const Bars *bars)
{
    const json_t *options = run_plan(run, result->number)->data_options;
    g_autoptr(Bars) tested =
        is_on(result, spec) ? run_load_bars(run, result->data_sha256 ?: "", NULL) : NULL;
    gint64 end = tested ? tested->time[tested->count - 1] : G_MININT64;
    if (tested && !json_object_get(options, "to"))
        return end;
    gint64 made = time_made(result);
    gsize count = bars_find(bars, made + 1);
    return MAX(end, count > 0 ? bars->time[count - 1] : made);
}

static void start_after(Start *start, const Run *run, const Result *result, const char *spec,
                        const Bars *bars)
{
    gint64 made = time_made(result), known = last_known(run, result, spec, bars);
    *start = (Start){MAX(start->approved, made), MAX(start->since, known)};
}

/* A rerun of the same setup changes nothing, and so shows nothing that could be fitted. One with
 * another setup does: the setup may have been chosen by comparing them. */
Start binding_find_start(const Run *run, const json_t *document, const Result *result,
                         const char *spec, const Bars *bars)
{
    const Result *first = NULL;
    Start start = {G_MININT64, G_MININT64};
    g_autoptr(GPtrArray) backtests = document_backtests(document);
    FOR_EACH_POINTER (const Result, other, backtests) {
        if (!run_plan(run, other->number))
            continue;
        if (!binding_is_same(result->as_read, other->as_read))
            start_after(&start, run, other, spec, bars);
        else if (!first || (is_on(other, spec) && run_plan(run, first->number)->batch ==
                                                      run_plan(run, other->number)->batch))
            first = other;
    }
    start_after(&start, run, first ?: result, spec, bars);
    return start;
}
