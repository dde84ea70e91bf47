/* Judges stored results again, as more is tried. */
#include "base/grades.h"
#include "base/log.h"
#include "base/warnings.h"
#include "pipeline/backtest/build_result.h"
#include "pipeline/backtest/sweeps.h"
#include "pipeline/backtest/trials.h"
#include "pipeline/run/document.h"
#include "pipeline/run/files.h"
#include "pipeline/run/owner.h"
#include "results/verdict/reasons.h"
#include "store/accounts.h"
#include "store/store.h"

static bool is_behind(const Result *result, const json_t *count)
{
    return result->trials < json_get_integer(count, "trials");
}

void trials_judge(Result *result, const json_t *count)
{
    if (!is_behind(result, count))
        return;
    set_json(&result->trials_counted, json_incref(json_object_get(count, "trials_counted")));
    result_judge(result, json_get_integer(count, "trials"));
}

static bool is_promising(const Result *result)
{
    return judgement_is(result->verdict, GRADE_WORTH_WATCHING);
}

/* Someone may have read the old verdict, so the result says what became of it. */
static bool withdraws(Result *result, const json_t *count)
{
    bool was_promising = is_promising(result);
    json_int_t before = result->trials;
    trials_judge(result, count);
    if (!was_promising || is_promising(result))
        return false;
    warnings_add(result->warnings, "verdict_withdrawn",
                 "this was called worth watching at a count of %d trial%s; that was taken back "
                 "when the count reached %d, as the best of so many may be luck",
                 (int)before, before == 1 ? "" : "s", (int)json_get_integer(count, "trials"));
    return true;
}

/* `counts` are by the hash of the bars. */
static bool judge_again(Run *run, const json_t *counts, GError **error)
{
    for (gsize number = 1; number <= run->backtests->len; number++) {
        g_autoptr(Result) result = run_read_result(run, number, NULL);
        const json_t *count = result ? json_object_get(counts, result->data_sha256) : NULL;
        if (!count || !is_behind(result, count))
            continue;
        bool is_withdrawn = withdraws(result, count);
        if (!run_write_result(run, number, result, error) ||
            (is_withdrawn && !sweeps_judge_again(run, number, error)))
            return false;
    }
    return run_publish(run, error);
}

/* A run that another process holds is left to the end of that work. */
static bool judge_other(const char *id, const json_t *counts, GError **error)
{
    g_autoptr(Run) run = run_open(id, RUN_WRITE, NULL);
    return !run || judge_again(run, counts, error);
}

static bool add_count(json_t *counts, const char *account, const char *sha256, GError **error)
{
    return json_object_get(counts, sha256) ||
           json_object_set_new(counts, sha256, trials_count(account, sha256, error)) == 0;
}

static bool is_undone(const json_t *row, const json_t *count)
{
    g_autoptr(Result) result = result_read(row);
    double trials = json_get_number(count, "trials");
    return is_behind(result, count) &&
           !(sharpe_deflated(&result->luck.sharpe, trials) >= JUDGEMENT_CONFIDENCE &&
             sharpe_deflated(&result->luck.beyond_market, trials) >= JUDGEMENT_CONFIDENCE);
}

/* Only a change of grade is written here: to correct every count after every run would take the
 * square of their number. `run` is the one that the caller holds, or NULL. */
static bool take_back_verdicts(Run *run, json_t *snapshots, json_t *counts, GError **error)
{
    const char *account = run ? account_of_run(run) : LOCAL_ACCOUNT;
    g_autoptr(json_t) results = store_rows(QUERY(trials, "promising"),
                                           json_pack("{s:s, s:s?, s:O?}", "account", account, "run",
                                                     run ? run->id : NULL, "snapshots", snapshots),
                                           error);
    FOR_EACH_ITEM (row, results) {
        const char *id = json_get_string(row, "run"), *sha256 = json_get_string(row, "data_sha256");
        if (!add_count(counts, account, sha256, error))
            return false;
        if (is_undone(row, json_object_get(counts, sha256)) &&
            !(run && g_str_equal(id, run->id) ? judge_again(run, counts, error)
                                              : judge_other(id, counts, error)))
            return false;
    }
    return results != NULL;
}

bool trials_review_verdicts(Run *run, GError **error)
{
    g_autoptr(json_t) counts = json_object();
    return take_back_verdicts(run, NULL, counts, error);
}

json_t *trials_update(json_t *ids, json_t *snapshots, GError **error)
{
    g_autoptr(json_t) counts = json_object();
    FOR_EACH_ITEM (snapshot, snapshots)
        if (!add_count(counts, LOCAL_ACCOUNT, json_string_value(snapshot), error))
            return NULL;
    g_autoptr(json_t) behind = store_rows(
        QUERY(trials, "behind"),
        json_pack("{s:s, s:O, s:O}", "account", LOCAL_ACCOUNT, "runs", ids, "counts", counts),
        error);
    gint64 started = g_get_monotonic_time();
    for (gsize i = 0; i < json_array_size(behind); i++) {
        if (g_get_monotonic_time() - started > G_USEC_PER_SEC)
            log_progress("batch", "updating verdict %zu of %zu", i + 1, json_array_size(behind));
        if (!judge_other(json_string_value(json_array_get(behind, i)), counts, error))
            return NULL;
    }
    g_autoptr(json_t) all = json_copy(counts);
    return behind && take_back_verdicts(NULL, snapshots, all, error) ? g_steal_pointer(&counts)
                                                                     : NULL;
}
