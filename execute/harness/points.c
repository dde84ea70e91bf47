#include "execute/harness/points.h"

#include "base/elapsed.h"
#include "execute/harness/job.h"
#include "execute/harness/python.h"
#include "execute/harness/reply.h"
#include "sandbox/rewind.h"

/* To save a child costs about as much as two forks. */
#define FEWEST_POINTS 8

/* A child's limits on time are for all its points, so it gets no more after this share of them. */
#define SHARE_OF_LIMITS 0.25

/* A point without an answer wastes a child. Rewinding ends unless so many are answered for each. */
#define ANSWERS_FOR_A_MISS 4

typedef struct {
    const BacktestJob *job;
    const Variation *variations;
    gsize count;
    const json_t *description;
    Fd bars;
    atomic_size_t taken, answered, missed;
    atomic_bool is_refused;
    GAsyncQueue *answers;
    GAsyncQueue *turns; /* keeps the lanes from running far ahead of the caller */
} Work;

typedef struct {
    Work *work;
    gsize number;
    GThread *thread;
} Lane;

/* With neither of these, it says that a lane has no child any more. */
typedef struct {
    Backtest *backtest;
    GError *failure;
    gsize index;
    Lane *lane;
} Answer;

static bool is_worthwhile(const Work *work)
{
    return work->taken < work->count && !work->is_refused &&
           work->missed <= work->answered / ANSWERS_FOR_A_MISS;
}

static bool ask(Work *work, Rewind *rewind)
{
    gsize index = work->taken++;
    if (index >= work->count)
        return true;
    g_autofree char *params = json_dumps(work->variations[index].params, JSON_ENSURE_ASCII);
    g_autoptr(GBytes) reply = rewind_ask(rewind, params, reply_size_limit(work->job->bars));
    if (!reply)
        return false;
    Answer *answer = g_new0(Answer, 1);
    answer->index = index;
    answer->backtest = reply_parse(reply, work->job, &answer->failure);
    work->answered++;
    g_async_queue_pop(work->turns);
    g_async_queue_push(work->answers, answer);
    return true;
}

/* How the child ends does not matter: what it did not answer is run again. */
static void *hold_to_limits(void *data)
{
    Lane *lane = data;
    g_autoptr(SandboxOutcome) outcome = python_collect_lane(lane->number, NULL);
    return NULL;
}

static void use_child(Lane *lane)
{
    Work *work = lane->work;
    pid_t child = python_find_child(lane->number);
    Rewind *rewind = child ? rewind_attach(child) : NULL;
    work->is_refused |= !rewind;
    if (!rewind)
        return;
    const double *limits = work->job->limits.of;
    double seconds = SHARE_OF_LIMITS * MIN(limits[LIMIT_TIME], limits[LIMIT_CPU]);
    gint64 started = g_get_monotonic_time();
    PythonJob task = {work->description, work->bars, .limits = &work->job->limits};
    GThread *watcher = python_submit(lane->number, &task, NULL)
                           ? g_thread_new("watcher", hold_to_limits, lane)
                           : NULL;
    bool ok = watcher && rewind_save(rewind) && ask(work, rewind);
    while (ok && is_worthwhile(work) && seconds_since(started) < seconds)
        ok = ask(work, rewind);
    work->missed += !ok;
    rewind_free(rewind);
    if (watcher)
        g_thread_join(watcher);
    else
        python_stop_lane(lane->number); /* nobody would take the report of that child's end */
}

static void *run_lane(void *data)
{
    Lane *lane = data;
    use_child(lane);
    Answer *end = g_new0(Answer, 1);
    end->lane = lane;
    g_async_queue_push(lane->work->answers, end);
    return NULL;
}

/* A sandbox dies with the thread that starts it, so this is for the main one. */
static bool start_lane(Lane *lane)
{
    const BacktestJob *job = lane->work->job;
    if (!is_worthwhile(lane->work) ||
        !python_warm_lane(lane->number, job->code, &job->limits, NULL))
        return false;
    lane->thread = g_thread_new("points", run_lane, lane);
    return true;
}

static void deliver(Work *work, gsize busy, OnVariation on_variation, void *user, bool *is_done)
{
    while (busy > 0) {
        g_autofree Answer *answer = g_async_queue_pop(work->answers);
        g_autoptr(Backtest) backtest = answer->backtest;
        g_autoptr(GError) failure = answer->failure;
        if (answer->lane) {
            g_thread_join(answer->lane->thread);
            busy -= !start_lane(answer->lane);
            continue;
        }
        on_variation(answer->index, backtest, failure, user);
        is_done[answer->index] = true;
        g_async_queue_push(work->turns, work);
    }
}

static bool are_points(const Variation *variations, gsize count)
{
    bool ok = count >= FEWEST_POINTS;
    for (const Variation *one = variations; ok && one < variations + count; one++)
        ok = one->params && !one->bars && !one->last_bar && !one->real_bars && !one->planted;
    return ok;
}

void points_run(const BacktestJob *job, const Variation *variations, gsize count,
                OnVariation on_variation, void *user, bool *is_done)
{
    if (!are_points(variations, count) || kernel_in_use() != KERNEL_HOST)
        return;
    g_autoptr(GAsyncQueue) answers = g_async_queue_new();
    g_autoptr(GAsyncQueue) turns = g_async_queue_new();
    g_auto(Fd) bars = -1;
    g_autoptr(json_t) description = job_describe_points(job, variations, count, &bars);
    Work work = {job,
                 variations,
                 count,
                 description,
                 bars,
                 .is_refused = bars < 0,
                 .answers = answers,
                 .turns = turns};
    Lane lanes[MOST_LANES];
    gsize lane_count = job_lanes_worth((double)count * job_guess_seconds(job->bars)), busy = 0;
    lane_count = MAX(lane_count, python_count_warm());
    for (gsize i = 0; i < lane_count; i++) {
        lanes[i] = (Lane){&work, .number = i};
        g_async_queue_push(turns, &work);
        g_async_queue_push(turns, &work);
        busy += start_lane(&lanes[i]);
    }
    deliver(&work, busy, on_variation, user, is_done);
}
