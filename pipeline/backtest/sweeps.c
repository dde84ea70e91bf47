#include "pipeline/backtest/sweeps.h"

#include "pipeline/run/attempt.h"
#include "pipeline/run/files.h"
#include "results/sweep/sweep.h"

static Name sweep_file(gsize number)
{
    Name name;
    g_snprintf(name.path, sizeof name.path, "sweeps/%zu.json", number);
    return name;
}

static gsize count_sweeps(const Run *run)
{
    gsize count = 0;
    while (run_hash(run, sweep_file(count + 1).path))
        count++;
    return count;
}

json_t *sweeps_of(const Run *run)
{
    json_t *sweeps = json_array();
    for (gsize number = 1, count = count_sweeps(run); number <= count; number++)
        json_array_append_new(sweeps, run_read_json(run, sweep_file(number).path, NULL));
    return sweeps;
}

json_t *sweeps_find(const Run *run, const json_t *record)
{
    g_autoptr(json_t) sweeps = record ? sweeps_of(run) : NULL;
    FOR_EACH_ITEM (sweep, sweeps)
        if (json_equal(json_object_get(sweep, "created"), json_object_get(record, "created")))
            return json_incref(sweep);
    return NULL;
}

/* Without those that a repair replaced: they are no trials, as the model never saw a return. */
static json_t *results_of(const Run *run)
{
    json_t *results = json_array();
    for (gsize number = 1; number <= run->backtests->len; number++) {
        g_autoptr(json_t) result = run_read_json(run, result_file(number, FILE_RESULT).path, NULL);
        if (result && !repair_followed(run, json_get_integer(result, "attempt")))
            json_array_append(results, result);
    }
    return results;
}

json_t *run_records(const Run *run)
{
    json_t *history = sweeps_of(run);
    g_autoptr(json_t) results = results_of(run);
    json_array_extend(history, results);
    return history;
}

/* A crash can leave the last one listed, but not written. */
json_int_t sweeps_next_number(const Run *run)
{
    gsize count = count_sweeps(run);
    return (json_int_t)count + (count == 0 || run_has(run, sweep_file(count).path));
}

bool sweeps_store(Run *run, json_t *record, GError **error)
{
    g_autoptr(json_t) results = results_of(run);
    json_object_set_new(record, "verdict", sweep_judge(record, results));
    return run_write_json(run, sweep_file(json_get_integer(record, "number")).path, record, error);
}

bool sweeps_judge_again(Run *run, gsize result, GError **error)
{
    g_autoptr(json_t) sweeps = sweeps_of(run);
    FOR_EACH_ITEM (record, sweeps)
        if ((gsize)json_get_integer(json_object_get(record, "chosen"), "result") == result &&
            !sweeps_store(run, record, error))
            return false;
    return true;
}
