/* Weights that stand when all later bars are cut off cannot depend on those. Weights that do not
 * may only know the calendar, so it takes a false future to accuse them. */
#include "execute/lookahead/rebalances.h"

#include "base/elapsed.h"
#include "base/log.h"
#include "execute/lookahead/quick_pass.h"

/* A peek that only leaves rebalances out is found by a false future, on them or between them. */
#define MOST_FALSIFIED 4
#define MOST_GAPS 16

static const Future FALSE_FUTURES[] = {FUTURE_MIRRORED, FUTURE_CRASH, FUTURE_BOOM, FUTURE_DELISTED,
                                       FUTURE_FLAT};
static const Future SAMPLE[] = {FUTURE_NONE, FUTURE_MIRRORED, FUTURE_NONE, FUTURE_CRASH,
                                FUTURE_NONE, FUTURE_BOOM,     FUTURE_FLAT, FUTURE_DELISTED,
                                FUTURE_NONE, FUTURE_NONE};

/* From a rebalance to the next. */
typedef struct {
    gsize bar, length;
    double gain; /* the log of the equity's growth */
} Period;

/* No cut can come before the second bar, and the last has no future. */
static GArray *list_periods(const Evidence *evidence)
{
    const Backtest *full = evidence->full;
    const double *equity = full->ledger.equity;
    gsize last = evidence->tested->count - 1;
    GArray *periods = g_array_new(FALSE, FALSE, sizeof(Period));
    for (gsize i = 0; i < full->order_count; i++) {
        gsize bar = (gsize)fmax(full->orders[i].bar, 1);
        gsize end = i + 1 < full->order_count ? (gsize)fmax(full->orders[i + 1].bar, 1) : last;
        double gain = log(equity[end] / equity[bar]);
        if (end > bar)
            g_array_append_val(periods, ((Period){bar, end - bar, isfinite(gain) ? gain : 0}));
    }
    return periods;
}

static int by_gain(const void *a, const void *b)
{
    const Period *left = a, *right = b;
    return (left->gain < right->gain) - (left->gain > right->gain)
               ?: (left->bar > right->bar) - (left->bar < right->bar);
}

static int by_length(const void *a, const void *b)
{
    const Period *left = a, *right = b;
    return (left->length < right->length) - (left->length > right->length) ?: by_gain(a, b);
}

static void add_cut(GArray *cuts, const Evidence *evidence, gsize bar, Future future)
{
    Variation cut = evidence_cut(evidence, bar, future);
    for (guint i = cuts->len; i-- > 0 && g_array_index(cuts, Variation, i).last_bar == bar;)
        if (g_array_index(cuts, Variation, i).future == future)
            return;
    g_array_append_val(cuts, cut);
}

/* One cut inside a usual period, and in the longest ones, where a rebalance may have been left out.
 */
static void add_cuts_between(GArray *cuts, const Evidence *evidence, GArray *periods, gsize most)
{
    g_array_sort(periods, by_length);
    Period usual = g_array_index(periods, Period, periods->len / 2);
    if (usual.length > 1)
        add_cut(cuts, evidence, usual.bar + usual.length / 2, FUTURE_NONE);
    for (guint i = 0; i < MIN(most, periods->len); i++) {
        Period period = g_array_index(periods, Period, i);
        if (2 * period.length > 3 * usual.length)
            add_cut(cuts, evidence, period.bar + usual.length, FUTURE_MIRRORED);
    }
}

/* Sets `*is_cleared` if some false future could be compared. */
static bool try_false_futures(Evidence *evidence, gsize bar, bool *is_cleared, GError **error)
{
    Variation cuts[G_N_ELEMENTS(FALSE_FUTURES)];
    for (gsize i = 0; i < G_N_ELEMENTS(cuts); i++)
        cuts[i] = evidence_cut(evidence, bar, FALSE_FUTURES[i]);
    g_autofree Finding *findings = evidence_run(evidence, cuts, G_N_ELEMENTS(cuts), error);
    for (gsize i = 0; findings && i < G_N_ELEMENTS(cuts); i++)
        *is_cleared |= findings[i].is_conclusive;
    return findings != NULL;
}

/* A flat future says nothing of the real one, and so clears a bar as well as none does. */
static bool run_cuts(Evidence *evidence, const GArray *cuts, bool *is_checked, GError **error)
{
    g_autofree Finding *findings =
        evidence_run(evidence, (const Variation *)cuts->data, cuts->len, error);
    for (guint i = 0; findings && i < cuts->len && !evidence_is_found(evidence); i++) {
        const Variation *cut = &g_array_index(cuts, Variation, i);
        if (cut->future != FUTURE_NONE && cut->future != FUTURE_FLAT)
            continue;
        bool is_in_doubt = findings[i].changed_bar != NO_BAR;
        bool is_cleared = findings[i].is_conclusive && !is_in_doubt;
        if (!is_cleared && !try_false_futures(evidence, cut->last_bar, &is_cleared, error))
            return false;
        if (is_in_doubt && !is_cleared)
            evidence->changed_bar = findings[i].changed_bar;
        evidence->minds_the_end |= is_in_doubt;
        is_checked[cut->last_bar] |= is_cleared;
    }
    return findings != NULL;
}

bool rebalances_check_sample(Evidence *evidence, GError **error)
{
    g_autoptr(GArray) periods = list_periods(evidence);
    g_autoptr(GArray) cuts = g_array_new(FALSE, FALSE, sizeof(Variation));
    if (periods->len == 0)
        return true;
    for (gsize i = 0; i < G_N_ELEMENTS(SAMPLE); i++) {
        double share = pow((double)i / (G_N_ELEMENTS(SAMPLE) - 1.0), 2);
        gsize rank = (gsize)(share * (periods->len - 1));
        add_cut(cuts, evidence, g_array_index(periods, Period, rank).bar, SAMPLE[i]);
    }
    add_cuts_between(cuts, evidence, periods, 1);
    g_autofree bool *is_checked = g_new0(bool, evidence->tested->count);
    return run_cuts(evidence, cuts, is_checked, error);
}

static Coverage find_coverage(const Evidence *evidence, const GArray *periods,
                              const bool *is_checked)
{
    Coverage coverage = {periods->len, .other_bars = evidence->tested->count - 1 -
                                                     evidence->full->ledger.warmup_bars};
    double net = 0, won = 0, unchecked = 0;
    for (guint i = 0; i < periods->len; i++) {
        Period period = g_array_index(periods, Period, i);
        coverage.order_bars_checked += is_checked[period.bar];
        net += period.gain;
        won += fmax(period.gain, 0);
        unchecked += is_checked[period.bar] ? 0 : fmax(period.gain, 0);
    }
    for (gsize bar = 0; bar < evidence->tested->count; bar++)
        coverage.other_bars_checked += is_checked[bar];
    coverage.other_bars -= MIN(coverage.order_bars, coverage.other_bars);
    coverage.other_bars_checked -= coverage.order_bars_checked;
    coverage_set_profit(&coverage, net, won, unchecked);
    return coverage;
}

static bool run_chains(const Evidence *evidence, const GArray *periods, double seconds,
                       bool *is_checked, GError **error)
{
    g_autoptr(GArray) bars = g_array_new(FALSE, FALSE, sizeof(RankedBar));
    for (guint i = 0; i < periods->len; i++)
        if (!is_checked[g_array_index(periods, Period, i).bar])
            g_array_append_val(bars, ((RankedBar){g_array_index(periods, Period, i).bar, 0}));
    g_autofree Chained *chained = g_new0(Chained, evidence->tested->count);
    if (!quick_pass_run(evidence, bars, seconds, chained, error))
        return false;
    for (gsize bar = 0; bar < evidence->tested->count; bar++)
        is_checked[bar] |= chained[bar] != CHAINED_NOT_CLEARED;
    return true;
}

bool rebalances_check_all(Evidence *evidence, double seconds, bool *is_checked, Coverage *coverage,
                          GError **error)
{
    gint64 started = g_get_monotonic_time();
    g_autoptr(GArray) periods = list_periods(evidence);
    g_autoptr(GArray) cuts = g_array_new(FALSE, FALSE, sizeof(Variation));
    if (!run_chains(evidence, periods, CHAINS_SHARE * seconds, is_checked, error))
        return false;
    if (periods->len > 0)
        add_cuts_between(cuts, evidence, periods, MOST_GAPS);
    g_array_sort(periods, by_gain);
    for (guint rank = 0, round = FIRST_ROUND; rank < periods->len;) {
        gint64 round_started = g_get_monotonic_time();
        for (; rank < periods->len && cuts->len < round; rank++) {
            gsize bar = g_array_index(periods, Period, rank).bar;
            if (!is_checked[bar])
                add_cut(cuts, evidence, bar, evidence->minds_the_end ? FUTURE_FLAT : FUTURE_NONE);
            if (rank < MOST_FALSIFIED)
                add_cut(cuts, evidence, bar, FALSE_FUTURES[rank % 2]);
        }
        if (!run_cuts(evidence, cuts, is_checked, error))
            return false;
        g_array_set_size(cuts, 0);
        round *= 2 * seconds_since(round_started) < ROUND_SECONDS ? 2 : 1;
        log_progress("check", "%u of %u rebalances", rank, periods->len);
        if (evidence_is_found(evidence) || seconds_since(started) >= seconds)
            break;
    }
    *coverage = find_coverage(evidence, periods, is_checked);
    return true;
}
