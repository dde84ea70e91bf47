#include "execute/batch.h"

#include "execute/job.h"
#include "execute/python.h"

typedef struct {
    const BacktestJob *job;
    const Variation *variations;
    gsize count, submitted, delivered;
    Fd shared_bars; /* the job's, once a variation has needed them */
    gsize lanes;
    struct {
        bool is_busy, is_warm;
        gsize index;
        gint64 started;
    } lane[MOST_LANES];
} Work;

static BacktestJob job_of(const Work *work, gsize index)
{
    BacktestJob job = *work->job;
    job.bars = work->variations[index].bars ?: job.bars;
    return job;
}

static bool submit(Work *work, gsize lane, GError **error)
{
    gsize index = work->submitted++;
    const Variation *variation = &work->variations[index];
    BacktestJob job = job_of(work, index);
    g_autoptr(json_t) description = job_describe(&job, error);
    if (!description)
        return false;
    json_object_set_new(description, "is_quiet", json_true());
    if (variation->params)
        json_object_update_new(json_object_get(description, "params"),
                               json_deep_copy(variation->params));
    if (variation->last_bar > 0)
        json_object_set_new(description, "last_bar", json_integer((json_int_t)variation->last_bar));
    g_auto(Fd) own_bars = -1;
    Fd *bars = variation->bars ? &own_bars : &work->shared_bars;
    if (*bars < 0)
        *bars = job_pack_bars(job.bars, error);
    if (*bars < 0)
        return false;
    work->lane[lane].is_busy = true;
    work->lane[lane].index = index;
    work->lane[lane].started = g_get_monotonic_time();
    return job_submit(lane, &job, description, *bars, error);
}

static bool fill_lanes(Work *work, GError **error)
{
    for (gsize lane = 0; lane < work->lanes && work->submitted < work->count; lane++)
        if (!work->lane[lane].is_busy && !submit(work, lane, error))
            return false;
    return true;
}

/* A lane's first job may have waited for its sandbox, and says nothing of the others. */
static void note_end(Work *work, gsize lane)
{
    double seconds = (double)(g_get_monotonic_time() - work->lane[lane].started) / G_USEC_PER_SEC;
    double left = (double)(work->count - work->submitted);
    seconds -= work->lane[lane].is_warm ? 0 : MIN(seconds, WARM_UP_SECONDS);
    work->lanes = MAX(work->lanes, job_lanes_worth(seconds * left));
    work->lane[lane].is_busy = false;
    work->lane[lane].is_warm = true;
}

/* The next job starts before the last one's reply is read. */
static bool deliver_one(Work *work, OnVariation on_variation, void *user, GError **error)
{
    gsize lane;
    g_autoptr(SandboxOutcome) outcome = python_collect(&lane, error);
    if (!outcome)
        return false;
    gsize index = work->lane[lane].index;
    note_end(work, lane);
    if (!fill_lanes(work, error))
        return false;
    BacktestJob job = job_of(work, index);
    g_autoptr(GError) failure = NULL;
    g_autoptr(Backtest) backtest = job_read_outcome(&job, outcome, &failure);
    on_variation(index, backtest, failure, user);
    work->delivered++;
    return true;
}

bool backtest_run_many(const BacktestJob *job, const Variation *variations, gsize count,
                       OnVariation on_variation, void *user, GError **error)
{
    double seconds = 0;
    for (gsize i = 0; i < count; i++)
        seconds += job_guess_seconds(variations[i].bars ?: job->bars);
    Work work = {job, variations, count, .shared_bars = -1,
                 .lanes = MAX(job_lanes_worth(seconds), python_warm_lanes())};

    bool ok = fill_lanes(&work, error);
    while (ok && work.delivered < count)
        ok = deliver_one(&work, on_variation, user, error);
    fd_clear(&work.shared_bars);
    if (!ok)
        python_stop();
    return ok;
}
