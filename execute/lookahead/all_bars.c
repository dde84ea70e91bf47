/* The check of every bar, for a result that would be worth watching.
 *
 * A flat future says nothing of the real one. So if the orders of every bar stand under it, a
 * strategy that never saw a later price could have placed them all. */
#include "execute/lookahead/lookahead.h"

#include "base/elapsed.h"
#include "base/log.h"
#include "execute/lookahead/cleared_bars.h"
#include "execute/lookahead/quick_pass.h"
#include "execute/lookahead/rebalances.h"
#include "execute/lookahead/series_reads.h"

/* So many orders also meet a sharp move against them. That finds a filter which skips losers long
 * before the bars that it skipped come up. */
#define ADVERSE_AT_FIRST 64
#define ADVERSE_EVERY 8

/* Of the bars on which only a series changed. */
#define MOST_EXAMINED 8

typedef struct {
    Evidence *evidence;
    const GArray *ranked;
    bool *is_checked; /* for each bar */
    Chained *chained; /* likewise */
    gsize taken, examined;
} Progress;

static bool needs_fresh_cut(const Progress *progress, gsize bar)
{
    Chained chained = progress->chained[bar];
    return chained == CHAINED_NOT_CLEARED ||
           (chained == CHAINED_SAME_ORDERS && progress->examined < MOST_EXAMINED);
}

/* `count` is of the bars that need any. */
static GArray *take_cuts(Progress *progress, gsize count)
{
    GArray *cuts = g_array_new(FALSE, FALSE, sizeof(Variation));
    while (count > 0 && progress->taken < progress->ranked->len) {
        gsize rank = progress->taken++, before = cuts->len;
        RankedBar item = g_array_index(progress->ranked, RankedBar, rank);
        Variation cut = evidence_cut(progress->evidence, item.bar, FUTURE_FLAT);
        if (needs_fresh_cut(progress, item.bar))
            g_array_append_val(cuts, cut);
        cut.future = item.side > 0 ? FUTURE_CRASH : FUTURE_BOOM;
        if (item.side && (rank < ADVERSE_AT_FIRST || rank % ADVERSE_EVERY == 0))
            g_array_append_val(cuts, cut);
        count -= cuts->len > before;
    }
    return cuts;
}

/* A series is worth a closer look for a read, or to name it once an order has changed. */
static bool examine_series(Progress *progress, gsize bar, const Finding *finding, GError **error)
{
    const Evidence *evidence = progress->evidence;
    bool is_wanted = evidence_is_found(evidence)
                         ? !evidence->series && finding->changed_bar != NO_BAR
                         : progress->examined < MOST_EXAMINED;
    if (!finding->changed_rows || !is_wanted)
        return true;
    progress->examined++;
    return series_reads_examine(progress->evidence, bar, &(SeriesState){0}, error);
}

/* Some scripts cannot run on flat prices. Such a bar counts only if a boom and a crash both leave
 * its orders alone. */
static bool retry(Progress *progress, gsize bar, GError **error)
{
    const Variation cuts[] = {evidence_cut(progress->evidence, bar, FUTURE_BOOM),
                              evidence_cut(progress->evidence, bar, FUTURE_CRASH)};
    g_autofree Finding *findings = evidence_run(progress->evidence, cuts, 2, error);
    progress->is_checked[bar] = findings && findings[0].is_conclusive && findings[1].is_conclusive;
    return findings != NULL;
}

static bool run_round(Progress *progress, gsize count, GError **error)
{
    g_autoptr(GArray) cuts = take_cuts(progress, count);
    g_autofree Finding *findings =
        evidence_run(progress->evidence, (const Variation *)cuts->data, cuts->len, error);
    for (guint i = 0; findings && i < cuts->len; i++) {
        const Variation *cut = &g_array_index(cuts, Variation, i);
        gsize bar = cut->last_bar;
        if (!examine_series(progress, bar, &findings[i], error))
            return false;
        if (cut->future != FUTURE_FLAT || evidence_is_found(progress->evidence))
            continue;
        progress->is_checked[bar] = findings[i].is_conclusive;
        if (!progress->is_checked[bar] && !retry(progress, bar, error))
            return false;
    }
    return findings != NULL;
}

static gsize count_done(const Progress *progress)
{
    gsize done = progress->taken;
    for (gsize rank = progress->taken; rank < progress->ranked->len; rank++)
        done += progress->is_checked[g_array_index(progress->ranked, RankedBar, rank).bar];
    return done;
}

static bool run_rounds(Progress *progress, double seconds, GError **error)
{
    gint64 started = g_get_monotonic_time();
    if (!quick_pass_run(progress->evidence, progress->ranked, CHAINS_SHARE * seconds,
                        progress->chained, error))
        return false;
    for (gsize bar = 0; bar < progress->evidence->tested->count; bar++)
        progress->is_checked[bar] |= progress->chained[bar] != CHAINED_NOT_CLEARED;
    gsize count = FIRST_ROUND;
    do {
        gint64 round_started = g_get_monotonic_time();
        if (!run_round(progress, count, error))
            return false;
        count *= 2 * seconds_since(round_started) < ROUND_SECONDS ? 2 : 1;
        log_progress("check", "%zu of %u bars", count_done(progress), progress->ranked->len);
    } while (progress->taken < progress->ranked->len && !evidence_is_found(progress->evidence) &&
             seconds_since(started) < seconds);
    return true;
}

static bool check_bars(Evidence *evidence, double seconds, bool *is_checked, Coverage *coverage,
                       GError **error)
{
    g_autoptr(GArray) ranked = priority_rank(evidence->full, evidence->tested, is_checked);
    g_autofree Chained *chained = g_new0(Chained, evidence->tested->count);
    Progress progress = {evidence, ranked, is_checked, .chained = chained};
    bool has_run = run_rounds(&progress, seconds, error);
    *coverage = priority_coverage(evidence->full, evidence->tested, is_checked);
    return has_run;
}

const char *lookahead_check_all(const BacktestJob *job, const Backtest *full, double seconds,
                                GByteArray *memo, Coverage *coverage, Warnings *warnings,
                                GError **error)
{
    g_auto(Evidence) evidence = evidence_start(job, full);
    g_autofree bool *is_checked = g_new0(bool, evidence.tested->count);
    if (memo)
        cleared_bars_read(memo, &evidence, is_checked);
    log_step("check", "it looks good, so testing every %s for look-ahead, for up to %.15g s",
             job->bars->universe ? "rebalance" : "bar", seconds);
    bool has_run = (job->bars->universe ? rebalances_check_all : check_bars)(
        &evidence, seconds, is_checked, coverage, error);
    log_progress_end();
    if (!has_run)
        return NULL;
    if (memo && !evidence_is_found(&evidence))
        cleared_bars_write(memo, &evidence, is_checked);
    return evidence_conclude(&evidence, warnings, error);
}
