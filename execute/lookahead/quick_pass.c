#include "execute/lookahead/quick_pass.h"

#include <errno.h>
#include <sys/socket.h>

#include "base/elapsed.h"
#include "base/log.h"
#include "execute/harness/handover.h"
#include "execute/harness/job.h"
#include "execute/harness/python.h"
#include "execute/harness/reply.h"
#include "execute/remote/remote.h"

/* Enough that the fork hardly counts, and few enough to stay within one backtest's limits. */
#define LONGEST_CHAIN 512

/* Chains may fall behind by this share of their time, and miss so many more bars than they clear.
 */
#define GRACE 0.05
#define MOST_MISSED 64

typedef struct {
    const Evidence *evidence;
    GArray *bars; /* in the order of time */
    Chained *chained;
    gsize chain_count;
    const GPtrArray *series; /* all that the child is handed */
    gint64 started;
    double seconds;
    atomic_size_t cleared, missed;
} Work;

/* A thread feeds the child, while the main one holds it to the limits. */
typedef struct {
    Work *work;
    gsize first; /* of the work's bars */
    Fd link;
    GThread *feeder; /* NULL if the lane is idle */
} Chain;

static bool is_worthwhile(const Work *work)
{
    double spent = seconds_since(work->started);
    return spent < work->seconds * MIN(GRACE + (double)work->cleared / work->bars->len, 1) &&
           work->missed < work->cleared + MOST_MISSED;
}

static bool give(Fd link, const void *data, gsize size)
{
    return TEMP_FAILURE_RETRY(send(link, data, size, MSG_NOSIGNAL)) == (gssize)size;
}

static bool receive(Fd link, void *data, gsize size)
{
    return TEMP_FAILURE_RETRY(recv(link, data, size, MSG_WAITALL)) == (gssize)size;
}

static bool give_flat_future(Fd link, const Bars *given, const Variation *cut)
{
    g_autoptr(Bars) bars = variation_falsify(given, cut);
    g_autoptr(GPtrArray) series = handover_list_series(bars);
    bool ok = give(link, &(guint64){cut->last_bar}, sizeof(guint64));
    for (guint i = 0; ok && i < series->len; i++)
        ok = give(link, series->pdata[i], bars->count * sizeof(double));
    return ok;
}

/* A universe is large, so the child keeps the `shown` rows. It gets the new ones, and when the next
 * will come. */
static bool give_new_rows(Fd link, const Work *work, gsize shown, const Variation *cut)
{
    const GPtrArray *series = work->series;
    gint64 next_time = work->evidence->job.bars->time[cut->real_bars];
    g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_array_append_vals(words, (gint64[]){(gint64)cut->last_bar, next_time}, 2);
    for (guint i = 0; i < series->len; i++)
        g_array_append_vals(words, (const gint64 *)series->pdata[i] + shown,
                            (guint)(cut->real_bars - shown));
    return give(link, words->data, words->len * sizeof(gint64));
}

/* Returns the child's reply, or NULL if the chain has broken. */
static GBytes *ask(Fd link, const Work *work, gsize shown, const Variation *cut)
{
    const BacktestJob *job = &work->evidence->job;
    bool ok = job->bars->universe ? give_new_rows(link, work, shown, cut)
                                  : give_flat_future(link, job->bars, cut);
    guint64 size;
    if (!ok || !receive(link, &size, sizeof size) || size > reply_size_limit(job->bars))
        return NULL;
    g_autofree char *reply = g_try_malloc0(size + 1);
    return reply && receive(link, reply, size) ? g_bytes_new_take(g_steal_pointer(&reply), size)
                                               : NULL;
}

static Chained judge(const Evidence *evidence, const Variation *cut, GBytes *reply)
{
    Evidence scratch = *evidence; /* so that no difference becomes evidence */
    g_autoptr(GError) failure = NULL;
    g_autoptr(Backtest) other = reply_parse(reply, &evidence->job, &failure);
    Finding finding = evidence_compare(&scratch, cut, other);
    if (!finding.is_conclusive || finding.changed_bar != NO_BAR)
        return CHAINED_NOT_CLEARED;
    return finding.changed_rows ? CHAINED_SAME_ORDERS : CHAINED_SAME;
}

static void *feed(void *data)
{
    const Chain *chain = data;
    Work *work = chain->work;
    gsize shown = 0;
    for (gsize i = chain->first; i < work->bars->len && is_worthwhile(work);
         i += work->chain_count) {
        gsize bar = g_array_index(work->bars, gsize, i);
        Variation cut = evidence_cut(work->evidence, bar,
                                     work->evidence->tested->universe ? FUTURE_NONE : FUTURE_FLAT);
        if (cut.real_bars < shown) /* the script's own bars can map back out of order */
            continue;
        g_autoptr(GBytes) reply = ask(chain->link, work, shown, &cut);
        shown = cut.real_bars;
        if (!reply)
            break;
        work->chained[bar] = judge(work->evidence, &cut, reply);
        ++*(work->chained[bar] == CHAINED_NOT_CLEARED ? &work->missed : &work->cleared);
    }
    shutdown(chain->link, SHUT_RDWR);
    return NULL;
}

static bool start(Chain *chain, gsize lane, Work *work, gsize first, GError **error)
{
    Fd ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return error_set(error, ERROR_UNAVAILABLE,
                         "cannot hand the bars to the sandbox: %s\nraise the limit on open files",
                         g_strerror(errno));
    g_auto(Fd) inside = ends[1];
    *chain = (Chain){work, first, .link = ends[0]};
    chain->feeder = g_thread_new("chain", feed, chain);
    return job_submit_chain(lane, &work->evidence->job, inside, error);
}

static void finish(Chain *chain)
{
    if (!chain->feeder)
        return;
    shutdown(chain->link, SHUT_RDWR);
    g_thread_join(g_steal_pointer(&chain->feeder));
    fd_clear(&chain->link);
}

/* How a child ended does not matter: what it did not clear is run again. */
static bool run_chains(Work *work, Chain *chains, gsize lanes, GError **error)
{
    for (gsize begun = 0, ended = 0;; ended++) {
        for (gsize lane = 0; lane < lanes && begun < work->chain_count; lane++)
            if (!chains[lane].feeder && is_worthwhile(work) &&
                !start(&chains[lane], lane, work, begun++, error))
                return false;
        if (ended == begun)
            return true;
        gsize lane;
        g_autoptr(SandboxOutcome) outcome = python_collect(&lane, error);
        if (!outcome)
            return false;
        finish(&chains[lane]);
        log_progress("check", "%zu of %u bars", (gsize)work->cleared, work->bars->len);
    }
}

static int by_time(const void *a, const void *b)
{
    const gsize *left = a, *right = b;
    return (*left > *right) - (*left < *right);
}

bool quick_pass_run(const Evidence *evidence, const GArray *ranked, double seconds,
                    Chained *chained, GError **error)
{
    if (remote_is_set() || evidence->job.engine != ENGINE_NATIVE)
        return true;
    g_autoptr(GArray) bars = g_array_new(FALSE, FALSE, sizeof(gsize));
    for (guint i = 0; i < ranked->len; i++)
        g_array_append_val(bars, g_array_index(ranked, RankedBar, i).bar);
    g_array_sort(bars, by_time);

    Bars view = *evidence->job.bars;
    Universe narrowed;
    handover_narrow(&evidence->job, NULL, &view, &narrowed);
    g_autoptr(GPtrArray) series = handover_list_series(&view);

    gsize lanes = job_lanes_worth(bars->len * job_guess_seconds(evidence->job.bars));
    gsize turns = (bars->len + lanes * LONGEST_CHAIN - 1) / (lanes * LONGEST_CHAIN);
    Work work = {evidence,          bars, chained, lanes * turns, series, g_get_monotonic_time(),
                 .seconds = seconds};
    Chain chains[MOST_LANES] = {0};
    bool ok = run_chains(&work, chains, lanes, error);
    if (!ok)
        python_stop();
    for (gsize lane = 0; lane < lanes; lane++)
        finish(&chains[lane]);
    return ok;
}
