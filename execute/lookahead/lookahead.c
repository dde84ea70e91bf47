/* The check of a sample, which every result gets. */
#include "execute/lookahead/lookahead.h"

#include <math.h>

#include "base/log.h"
#include "execute/lookahead/rebalances.h"
#include "execute/lookahead/series_reads.h"

/* The second round is for when no cut of the first could be compared. */
#define SECOND_ROUND 36

/* Stops and targets can move on every bar, so they get only a share of the cuts. */
#define EVERY_STOP_BAR 4

/* Of the bars on which only a series changed. */
#define MOST_EXAMINED 3

/* A cut-off future is the cheapest, but cannot test a script that fails on short data, or that
 * drops its last rows. A boom or a crash sets off a peek that waits for a large move. */
static const Future FUTURES[LOOKAHEAD_CUTS] = {
    [1] = FUTURE_BOOM, [4] = FUTURE_CRASH, [7] = FUTURE_MIRRORED, [9] = FUTURE_CRASH};

/* The bars with an order that protects or cancels, or else those with any other. */
static GArray *find_order_bars(const Evidence *evidence, bool are_stops)
{
    const Backtest *full = evidence->full;
    GArray *bars = g_array_new(FALSE, FALSE, sizeof(gsize));
    double previous = 0, end = (double)evidence->tested->count - 1;
    for (const Order *order = full->orders; order < full->orders + full->order_count; order++) {
        bool is_stop = order->kind == ORDER_PROTECT || order->kind == ORDER_CANCEL;
        if (is_stop == are_stops && order->bar > previous && order->bar < end) {
            g_array_append_val(bars, (gsize){(gsize)order->bar});
            previous = order->bar;
        }
    }
    return bars;
}

/* From the first order to the last, but mostly early, where a cut is cheap. With few orders the
 * same bar comes up again, and so gets several futures. */
static GArray *choose_cuts(const Evidence *evidence, gsize wanted)
{
    g_autoptr(GArray) order_bars = find_order_bars(evidence, false);
    g_autoptr(GArray) stop_bars = find_order_bars(evidence, true);
    GArray *cuts = g_array_new(FALSE, TRUE, sizeof(Variation));
    gsize last[FUTURE_CRASH + 1] = {0};
    for (gsize i = 0; i < wanted && order_bars->len + stop_bars->len > 0; i++) {
        double share = pow((double)i / (double)(wanted - 1), 2);
        bool is_stop = i % EVERY_STOP_BAR == 2 && stop_bars->len > 0;
        const GArray *bars = is_stop || order_bars->len == 0 ? stop_bars : order_bars;
        gsize rank = MAX(i / 3, (gsize)(share * (bars->len - 1)));
        gsize bar = g_array_index(bars, gsize, MIN(rank, bars->len - 1));
        Variation cut = evidence_cut(evidence, bar, FUTURES[i % LOOKAHEAD_CUTS]);
        if (last[cut.future] != bar)
            g_array_append_val(cuts, cut);
        last[cut.future] = bar;
    }
    return cuts;
}

/* Orders that changed where the bars end stand against the strategy until false futures, which have
 * the real calendar, leave them alone. Once there is evidence, an earlier bar or the name of the
 * series is all that is left to find. */
static bool follow_up(Evidence *evidence, const GArray *cuts, const Finding *findings,
                      GError **error)
{
    gsize examined = 0, last = NO_BAR;
    for (guint i = 0; i < cuts->len; i++) {
        gsize bar = g_array_index(cuts, Variation, i).last_bar;
        bool is_in_doubt = findings[i].changed_bar < evidence->changed_bar;
        bool is_telling = findings[i].changed_rows && examined < MOST_EXAMINED &&
                          !(evidence_is_found(evidence) && evidence->series);
        if (bar == last || !(is_in_doubt || is_telling))
            continue;
        SeriesState state;
        if (!series_reads_examine(evidence, bar, &state, error))
            return false;
        if (is_in_doubt && state == SERIES_UNKNOWN)
            evidence->changed_bar = findings[i].changed_bar;
        evidence->minds_the_end |= is_in_doubt;
        examined += !is_in_doubt;
        last = bar;
    }
    return true;
}

static bool run_round(Evidence *evidence, const GArray *cuts, GError **error)
{
    g_autofree Finding *findings =
        evidence_run(evidence, (const Variation *)cuts->data, cuts->len, error);
    return findings && follow_up(evidence, cuts, findings, error) &&
           series_reads_follow_events(evidence, error);
}

static bool check_bars(Evidence *evidence, const GArray *cuts, GError **error)
{
    if (!run_round(evidence, cuts, error))
        return false;
    g_autoptr(GArray) more = evidence->conclusive ? NULL : choose_cuts(evidence, SECOND_ROUND);
    return !more || run_round(evidence, more, error);
}

const char *lookahead_check(const BacktestJob *job, const Backtest *full, Warnings *warnings,
                            GError **error)
{
    g_auto(Evidence) evidence = evidence_start(job, full);
    g_autoptr(GArray) cuts = choose_cuts(&evidence, LOOKAHEAD_CUTS);
    bool is_portfolio = job->bars->universe;
    if (is_portfolio ? full->ledger.trade_count == 0 : cuts->len == 0)
        return "skipped";
    log_step("check", "checking for look-ahead: running again with later bars hidden");
    if (!(is_portfolio ? rebalances_check_sample(&evidence, error)
                       : check_bars(&evidence, cuts, error)))
        return NULL;
    if (evidence.minds_the_end && !evidence_is_found(&evidence))
        warnings_add(warnings, "end_of_data",
                     "the strategy trades differently where the data ends, so its last orders may "
                     "be wrong\n%s",
                     is_portfolio
                         ? "date each row by its period's last day, as resample(\"ME\").last() does"
                         : "for the last days of a month, use rbi's sessions_left(), which knows "
                           "the days ahead");
    if (evidence.conclusive > 0)
        return evidence_conclude(&evidence, warnings, error);
    warnings_add(warnings, "lookahead_skipped",
                 "look-ahead could not be checked: the script fails, or makes other bars, whenever "
                 "the future is hidden");
    return "skipped";
}
