/* Keeps the store's index of trials, and counts them. */
#include "pipeline/backtest/trials.h"

#include "base/log.h"
#include "market/snapshot.h"
#include "pipeline/backtest/journal.h"
#include "pipeline/backtest/sweeps.h"
#include "pipeline/run/owner.h"
#include "results/price_moves.h"
#include "results/sweep/trials.h"
#include "store/store.h"

#define RUNS_AT_ONCE 200

/* Runs the queries of trials.sql, up to a NULL, as one transaction, and returns its row or a null.
 */
static json_t *ask(const char *const *names, json_t *arguments, GError **error)
{
    g_autoptr(GString) sql = g_string_new(NULL);
    for (; *names; names++) {
        g_autofree char *part = store_sql(QUERY(trials, *names));
        g_string_append(sql, part);
    }
    g_autoptr(GPtrArray) texts = store_texts(sql->str, json_incref(arguments), error);
    return !texts ? NULL : texts->len ? json_loads(texts->pdata[0], 0, NULL) : json_null();
}

#define ASK(arguments, error, ...) ask((const char *[]){__VA_ARGS__, NULL}, arguments, error)

static json_t *new_entries(const char *account)
{
    return json_pack("{s:s, s:[], s:{}, s:[]}", "account", account, "runs", "snapshots", "trials");
}

static const Plan *plan_on(const Run *run, const char *sha256)
{
    for (gsize number = 1; number <= run->backtests->len; number++)
        if (g_strcmp0(run_plan(run, number)->data_sha256, sha256) == 0)
            return run_plan(run, number);
    return NULL;
}

static void add_records(json_t *entries, const Run *run, const json_t *records)
{
    FOR_EACH_ITEM (record, records) {
        const char *sha256 = json_get_string(record, "data_sha256") ?: "";
        const Plan *plan = plan_on(run, sha256);
        g_autoptr(GArray) keys =
            trial_keys_of(record, plan ? plan->data_options : NULL, plan ? plan->sources : NULL);
        json_object_set_new(json_object_get(entries, "snapshots"), sha256, json_null());
        for (guint k = 0; k < keys->len; k++) {
            TrialKey key = g_array_index(keys, TrialKey, k);
            json_array_append_new(
                json_object_get(entries, "trials"),
                json_pack("[s, s, I, I, I]", run->id, sha256, key.code, key.variant, key.sweep));
        }
    }
}

/* One whose directory cannot be read has no trials. `unwritten` may be NULL. */
static void add_run(json_t *entries, const char *id, const Run *run, json_t *unwritten)
{
    json_array_append_new(json_object_get(entries, "runs"), json_string(id));
    if (!run)
        return;
    g_autoptr(json_t) records = run_records(run);
    json_array_extend(records, unwritten);
    journal_add_trials(run, records);
    add_records(entries, run, records);
}

static bool enter_runs(const char *account, const json_t *ids, GError **error)
{
    for (gsize first = 0, count = json_array_size(ids); first < count; first += RUNS_AT_ONCE) {
        if (first > 0)
            log_progress("trials", "counting those of run %zu of %zu", first + 1, count);
        g_autoptr(json_t) entries = new_entries(account);
        for (gsize i = first; i < MIN(first + RUNS_AT_ONCE, count); i++) {
            const char *id = json_string_value(json_array_get(ids, i));
            g_autoptr(Run) run = run_open(id, RUN_READ, NULL);
            add_run(entries, id, run, NULL);
        }
        if (!ASK(entries, error, "enter"))
            return false;
    }
    log_progress_end();
    return true;
}

/* Bars that are gone agree with no others. */
static bool read_snapshots(const char *account, const json_t *hashes, GError **error)
{
    FOR_EACH_ITEM (hashe, hashes) {
        const char *sha256 = json_string_value(hashe);
        g_autoptr(Bars) bars = snapshot_load(sha256, NULL);
        g_autoptr(json_t) moves = bars ? moves_of(bars) : json_pack("{s:i}", "step", 0);
        json_object_update_new(moves,
                               json_pack("{s:s, s:s}", "account", account, "sha256", sha256));
        if (!ASK(moves, error, "describe"))
            return false;
    }
    return true;
}

/* Takes `row`, from the query "count". If that lacks runs or bars, enters them and counts again. */
static json_t *complete(json_t *row, const char *account, const char *sha256, GError **error)
{
    g_autoptr(json_t) found = row;
    const json_t *runs = json_object_get(found, "uncounted"),
                 *snapshots = json_object_get(found, "unread");
    if (!found || (json_array_size(runs) > 0 && !enter_runs(account, runs, error)) ||
        !read_snapshots(account, snapshots, error))
        return NULL;
    if (json_array_size(runs) + json_array_size(snapshots) > 0)
        return trials_count(account, sha256, error);

    json_int_t here = json_get_integer(found, "here"),
               elsewhere = json_get_integer(found, "elsewhere");
    return json_pack("{s:I, s:O, s:{s:I, s:O, s:I}}", "trials",
                     MAX(here + elsewhere, json_get_integer(found, "highest")), "sweeps",
                     json_object_get(found, "sweeps"), "trials_counted", "here", here, "runs",
                     json_object_get(found, "runs"), "elsewhere", elsewhere);
}

json_t *trials_count(const char *account, const char *sha256, GError **error)
{
    g_autoptr(json_t) arguments = json_pack("{s:s, s:s?}", "account", account, "sha256", sha256);
    return complete(ASK(arguments, error, "count"), account, sha256, error);
}

json_t *trials_enter(const Run *run, json_t *records, const Bars *bars, GError **error)
{
    const char *account = account_of_run(run);
    const char *sha256 = json_get_string(json_array_get(records, 0), "data_sha256");
    g_autoptr(json_t) entries = new_entries(account);
    json_object_update_new(entries, json_pack("{s:s, s:s}", "run", run->id, "sha256", sha256));
    json_object_update_new(entries, moves_of(bars));
    add_run(entries, run->id, run, records);
    return complete(ASK(entries, error, "enter", "describe", "count"), account, sha256, error);
}
