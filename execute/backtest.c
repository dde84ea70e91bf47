#include "execute/backtest.h"

#include "base/elapsed.h"
#include "execute/harness/job.h"
#include "execute/harness/points.h"
#include "execute/harness/python.h"
#include "execute/harness/reading.h"
#include "execute/remote/remote.h"

/* The sandboxes for the look-ahead check come up beside the first, on cores that would be idle. */
static bool warm_lanes_for_check(const BacktestJob *job, GError **error)
{
    gsize lanes = job_lanes_worth(LOOKAHEAD_CUTS * job_guess_seconds(job->bars));
    for (gsize lane = 0; lane < MIN(lanes, LOOKAHEAD_CUTS); lane++)
        if (!python_warm_lane(lane, job->code, &job->limits, error))
            return false;
    return true;
}

Backtest *backtest_run(const BacktestJob *job, char **output, GError **error)
{
    if (remote_is_set())
        return remote_run(job, output, error);
    g_auto(Fd) bars = -1;
    if ((job->detail == DETAIL_ALL && !warm_lanes_for_check(job, error)) ||
        !job_submit(0, job, NULL, &bars, NULL, error))
        return NULL;
    fd_clear(&bars);
    g_autoptr(SandboxOutcome) outcome = python_collect_lane(0, error);
    if (!outcome)
        return NULL;
    *output = job_read_output(outcome);
    return job_read_outcome(job, NULL, outcome, error);
}

typedef struct {
    const BacktestJob *job;
    const Variation *variations;
    const bool *is_done; /* of each, beforehand */
    gsize count;         /* of the others */
    gsize next, submitted, delivered;
    Fd shared_bars; /* the job's, once a variation has needed them */
    GQueue readings;
    gsize lanes;
    struct {
        bool is_busy, is_warm;
        gsize index;
        gint64 started;
    } lane[MOST_LANES];
} Work;

static bool submit(Work *work, gsize lane, GError **error)
{
    while (work->is_done[work->next])
        work->next++;
    gsize index = work->next++;
    work->submitted++;
    work->lane[lane].is_busy = true;
    work->lane[lane].index = index;
    work->lane[lane].started = g_get_monotonic_time();
    return job_submit(lane, work->job, &work->variations[index], &work->shared_bars, NULL, error);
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
    double seconds = seconds_since(work->lane[lane].started);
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
    readings_add(&work->readings, work->job, work->variations, index, g_steal_pointer(&outcome));
    readings_deliver(&work->readings, work->lanes - 1, on_variation, user);
    work->delivered++;
    return true;
}

bool backtest_run_many(const BacktestJob *job, const Variation *variations, gsize count,
                       OnVariation on_variation, void *user, GError **error)
{
    if (remote_is_set())
        return remote_run_many(job, variations, count, on_variation, user, error);
    g_autofree bool *is_done = g_new0(bool, count + 1);
    points_run(job, variations, count, on_variation, user, is_done);
    Work work = {job, variations, is_done, .shared_bars = -1};
    double seconds = 0;
    for (gsize i = 0; i < count; i++) {
        Bars view = variation_view(job, &variations[i]);
        seconds += is_done[i] ? 0 : job_guess_seconds(&view);
        work.count += !is_done[i];
    }
    work.lanes = MAX(job_lanes_worth(seconds), python_count_warm());

    bool ok = fill_lanes(&work, error);
    while (ok && work.delivered < work.count)
        ok = deliver_one(&work, on_variation, user, error);
    readings_deliver(&work.readings, 0, on_variation, user);
    fd_clear(&work.shared_bars);
    if (!ok)
        python_stop();
    return ok;
}
