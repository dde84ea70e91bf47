#include "pipeline/batch/trials.h"

#include "base/log.h"
#include "base/warnings.h"
#include "pipeline/document.h"
#include "pipeline/names.h"
#include "pipeline/result.h"
#include "pipeline/sweep.h"
#include "results/judgement.h"
#include "results/store.h"

static json_int_t count_without(json_t *bars, const char *id, GError **error)
{
    g_autoptr(json_t) count =
        store_row(QUERY(batches, "count-trials"),
                  json_pack("{s:O, s:s*}", "bars", bars, "without", id), error);
    return count ? json_integer_value(count) : -1;
}

json_int_t trials_count(json_t *bars, GError **error)
{
    return count_without(bars, NULL, error);
}

static json_t *bars_of(const Run *run)
{
    return json_object_get(run_get(run, "batch"), "bars");
}

static void raise_earlier(Run *run, json_int_t count)
{
    if (count > json_get_integer(run->manifest, "earlier_trials"))
        run_set(run, "earlier_trials", json_integer(count));
}

bool trials_note_earlier(Run *run, GError **error)
{
    json_int_t count = bars_of(run) ? count_without(bars_of(run), run->id, error) : 0;
    raise_earlier(run, count);
    return count >= 0;
}

json_int_t trials_of_others(const Run *run)
{
    json_int_t count = bars_of(run) ? count_without(bars_of(run), run->id, NULL) : 0;
    return MAX(count, json_get_integer(run->manifest, "earlier_trials"));
}

static bool is_promising(const json_t *result)
{
    return judgement_is(json_object_get(result, "verdict"), GRADE_WORTH_WATCHING);
}

/* Someone may have read the old verdict, so the result says what became of it. */
static void judge_as_one_of(json_t *result, json_int_t trials)
{
    bool was_promising = is_promising(result);
    json_int_t before = json_get_integer(result, "trials");
    result_judge(result, trials);
    if (was_promising && !is_promising(result))
        warnings_add(json_object_get(result, "warnings"), "verdict_withdrawn",
                     "this was called worth watching at a count of %d trial%s; that was taken back "
                     "when batches had tested %d strategies on the same bars, as the best of so "
                     "many may be luck",
                     (int)before, before == 1 ? "" : "s", (int)trials);
}

static bool judge_again(Run *run, const json_t *bars, json_int_t trials, GError **error)
{
    for (gsize number = 1; number <= json_array_size(run_get(run, "backtests")); number++) {
        Name name = result_file(number, FILE_RESULT);
        g_autoptr(json_t) result = run_read_json(run, name.path, NULL);
        if (!json_array_has(bars, json_object_get(result, "data_sha256")) ||
            json_get_integer(result, "trials") >= trials)
            continue;
        json_int_t own =
            run_count_trials(run, result) - json_get_integer(run->manifest, "earlier_trials");
        raise_earlier(run, trials - own);
        judge_as_one_of(result, trials);
        if (!run_write_json(run, name.path, result, error))
            return false;
    }
    return run_publish(run, error);
}

/* A run that another process holds is left to the end of that work, or of the next batch. */
static bool judge_other(const char *id, const json_t *bars, json_int_t trials, GError **error)
{
    g_autoptr(Run) run = run_open(id, RUN_WRITE, NULL);
    return !run || judge_again(run, bars, trials, error);
}

/* Only a change of grade is written here: to correct every count after every run would take the
 * square of the batch's size. `run` is the one that the caller holds, or NULL. */
static bool take_back_verdicts(Run *run, json_t *bars, GError **error)
{
    json_t *row;
    json_int_t trials = trials_count(bars, error);
    g_autoptr(json_t) rows =
        trials < 0 ? NULL
                   : store_rows(QUERY(batches, "promising"),
                                json_pack("{s:O, s:I}", "bars", bars, "trials", trials), error);
    gsize i;
    json_array_foreach (rows, i, row) {
        const char *id = json_get_string(row, "run");
        json_t *result = json_object_get(row, "result");
        judge_as_one_of(result, trials);
        if (!is_promising(result) &&
            !(run && g_str_equal(id, run->id) ? judge_again(run, bars, trials, error)
                                              : judge_other(id, bars, trials, error)))
            return false;
    }
    return rows != NULL;
}

bool trials_review_verdicts(Run *run, GError **error)
{
    return !bars_of(run) || take_back_verdicts(run, bars_of(run), error);
}

bool trials_update(json_t *ids, json_t *bars, GError **error)
{
    json_int_t trials = trials_count(bars, error);
    g_autoptr(json_t) behind =
        trials < 0
            ? NULL
            : store_rows(QUERY(batches, "behind"),
                         json_pack("{s:O, s:O, s:I}", "runs", ids, "bars", bars, "trials", trials),
                         error);
    gint64 started = g_get_monotonic_time();
    for (gsize i = 0; i < json_array_size(behind); i++) {
        if (g_get_monotonic_time() - started > G_USEC_PER_SEC)
            log_progress("batch", "updating verdict %zu of %zu", i + 1, json_array_size(behind));
        if (!judge_other(json_string_value(json_array_get(behind, i)), bars, trials, error))
            return false;
    }
    return behind && take_back_verdicts(NULL, bars, error);
}
