#include "execute/lookahead/evidence.h"

#include <math.h>

#include "execute/backtest.h"
#include "market/own_bars.h"

/* The library starts a strategy once each indicator has a value. The first swing of a sparse one
 * takes some bars to settle, and until then the start moves with the future. */
#define UNSETTLED_START 32

Evidence evidence_start(const BacktestJob *job, const Backtest *full)
{
    Evidence evidence = {*job, full, full->own_bars ?: job->bars, .changed_bar = NO_BAR,
                         .read_bar = NO_BAR};
    evidence.unscaled = full->own_bars ? own_bars_as_given(job->bars, full->own_bars) : NULL;
    evidence.job.detail = DETAIL_ORDERS;
    return evidence;
}

void evidence_clear(Evidence *evidence)
{
    g_free(evidence->series);
    g_clear_pointer(&evidence->unscaled, bars_free);
}

Variation evidence_cut(const Evidence *evidence, gsize bar, Future future)
{
    gsize real_bars = false_future_start(evidence->job.bars, evidence_real(evidence), bar);
    return (Variation){.last_bar = bar, .real_bars = MAX(real_bars, 2), .future = future};
}

bool is_same_value(double a, double b)
{
    return a == b || (isnan(a) && isnan(b)) ||
           (isfinite(a - b) && fabs(a - b) <= 1e-9 * fmax(fabs(a), fabs(b)) + 1e-300);
}

static bool is_same_order(const Order *a, const Order *b)
{
    return a->bar == b->bar && a->kind == b->kind && a->subject == b->subject &&
           a->flags == b->flags && is_same_value(a->size, b->size) &&
           is_same_value(a->limit, b->limit) && is_same_value(a->stop, b->stop) &&
           is_same_value(a->sl, b->sl) && is_same_value(a->tp, b->tp);
}

static const Order *order_up_to(const Backtest *backtest, gsize index, gsize bar)
{
    bool is_there = index < backtest->order_count && backtest->orders[index].bar <= (double)bar;
    return is_there ? &backtest->orders[index] : NULL;
}

/* Returns the first bar, up to `bar`, whose orders differ; or NO_BAR. To close a trade because the
 * data ends is no peek at prices. */
static gsize find_changed_order(const Backtest *full, const Backtest *other, gsize bar,
                                bool ends_there)
{
    for (gsize i = 0, j = 0;; j++) {
        const Order *a = order_up_to(full, i, bar), *b = order_up_to(other, j, bar);
        if (!a && !b)
            return NO_BAR;
        if (a && b && is_same_order(a, b))
            i++;
        else if (!(ends_there && b && b->kind == ORDER_CLOSE && b->bar == (double)bar))
            return (gsize)fmax(fmin(a ? a->bar : INFINITY, b ? b->bar : INFINITY), 0);
    }
}

/* Code that drops each row with a missing price sees its data end at a delisting. So only a
 * rebalance that both have can count. */
static gsize find_changed_weights(const Backtest *full, const Backtest *other, gsize bar)
{
    for (gsize i = 0, j = 0;;) {
        const Order *a = order_up_to(full, i, bar), *b = order_up_to(other, j, bar);
        if (!a || !b)
            return NO_BAR;
        if (a->bar == b->bar && !is_same_order(a, b))
            return (gsize)fmax(a->bar, 0);
        i += a->bar <= b->bar;
        j += b->bar <= a->bar;
    }
}

G_STATIC_ASSERT(MOST_SERIES <= 64);

static guint64 find_changed_rows(const Evidence *evidence, const Backtest *other, gsize other_count,
                                 gsize bar)
{
    const StrategySeries *full = &evidence->full->series;
    guint64 rows = 0;
    for (gsize row = 0; row < json_array_size(full->list); row++) {
        if (g_strcmp0(series_name(full, row), series_name(&other->series, row)) != 0)
            continue;
        const double *a = full->values + row * evidence->tested->count;
        const double *b = other->series.values + row * other_count;
        gsize same = 0;
        while (same <= bar && is_same_value(a[same], b[same]))
            same++;
        rows |= (guint64)(same <= bar) << row;
    }
    return rows;
}

static bool is_same_bar(const Bars *a, gsize in_a, const Bars *b, gsize in_b)
{
    bool is_same = in_a < a->count && in_b < b->count && a->time[in_a] == b->time[in_b];
    for (Column column = 0; column < COLUMN_VOLUME && is_same; column++)
        is_same = a->columns[column][in_a] == b->columns[column][in_b];
    return is_same;
}

/* A script that divides its prices by a later one, such as the highest, makes the same bars on
 * another scale. Its orders must still be the same. */
static bool is_rescaled(const Bars *a, const Bars *b, gsize bar)
{
    double scale = a->columns[COLUMN_OPEN][0] / b->columns[COLUMN_OPEN][0];
    bool is_same = scale != 1 && a->time[0] == b->time[0] && bar < a->count && bar < b->count &&
                   a->time[bar] == b->time[bar];
    for (Column column = 0; column < COLUMN_VOLUME && is_same; column++)
        is_same = is_same_value(a->columns[column][bar], b->columns[column][bar] * scale);
    return is_same;
}

/* A script that keeps or drops rows by what follows them skips trades with hindsight. */
static bool has_dropped_other_rows(const Evidence *evidence, const Variation *cut, const Bars *bars)
{
    const Bars *tested = evidence->tested;
    gsize bar = cut->last_bar;
    return cut->future != FUTURE_NONE && bar < bars->count && bars->time[0] == tested->time[0] &&
           bars->time[bar] != tested->time[bar] &&
           is_same_bar(evidence_real(evidence), bar, evidence->job.bars, cut->real_bars - 1);
}

static bool has_unsettled_start(const Backtest *full, const Backtest *other, gsize bar)
{
    gsize warmup = full->series.warmup;
    return other->series.warmup != warmup && bar < warmup + UNSETTLED_START;
}

Finding evidence_compare(Evidence *evidence, const Variation *cut, const Backtest *other)
{
    gsize bar = cut->last_bar;
    Finding finding = {.changed_bar = NO_BAR};
    if (!other || has_unsettled_start(evidence->full, other, bar))
        return finding;
    Bars view = variation_view(&evidence->job, cut);
    const Bars *bars = other->own_bars ?: &view;
    bool ends_there = cut->future == FUTURE_NONE;
    if (cut->future == FUTURE_DELISTED)
        finding = (Finding){true, find_changed_weights(evidence->full, other, bar), 0};
    else if (is_same_bar(bars, bar, evidence->tested, bar) ||
             is_rescaled(bars, evidence->tested, bar))
        finding = (Finding){true, find_changed_order(evidence->full, other, bar, ends_there),
                            find_changed_rows(evidence, other, bars->count, bar)};
    else if (has_dropped_other_rows(evidence, cut, bars))
        finding = (Finding){true, find_changed_order(evidence->full, other, bar, false), 0};
    evidence->conclusive += finding.is_conclusive;
    evidence->changed_rows |= finding.changed_rows;
    if (!ends_there)
        evidence->changed_bar = MIN(evidence->changed_bar, finding.changed_bar);
    return finding;
}

typedef struct {
    Evidence *evidence;
    const Variation *cuts;
    Finding *findings;
} Round;

static void take_cut(gsize index, const Backtest *other, const GError *error G_GNUC_UNUSED,
                     void *user)
{
    Round *round = user;
    round->findings[index] = evidence_compare(round->evidence, &round->cuts[index], other);
}

Finding *evidence_run(Evidence *evidence, const Variation *cuts, gsize count, GError **error)
{
    g_autofree Finding *findings = g_new0(Finding, count + 1);
    Round round = {evidence, cuts, findings};
    return backtest_run_many(&evidence->job, cuts, count, take_cut, &round, error)
               ? g_steal_pointer(&findings)
               : NULL;
}

static void take_repeat(gsize index G_GNUC_UNUSED, const Backtest *other,
                        const GError *error G_GNUC_UNUSED, void *user)
{
    Evidence *repeat = user;
    repeat->changed_bar =
        other ? find_changed_order(repeat->full, other, repeat->tested->count - 1, false) : 0;
}

static char *describe_bar(const Evidence *evidence, gsize bar)
{
    return g_strdup_printf("%s (bar %zu)", BAR_AT(evidence->tested, bar), bar);
}

/* Orders that change on the very same bars are not evidence of a peek. */
static const char *explain_change(const Evidence *evidence, Warnings *warnings, GError **error)
{
    Evidence repeat = *evidence;
    if (!backtest_run_many(&evidence->job, &(Variation){0}, 1, take_repeat, &repeat, error))
        return NULL;
    if (repeat.changed_bar != NO_BAR) {
        warnings_add(warnings, "not_repeatable",
                     "the strategy is not repeatable: on the same bars, its orders differ from %s "
                     "on. It may read the clock",
                     SHORT(describe_bar(evidence, repeat.changed_bar)));
        return "skipped";
    }
    bool is_portfolio = evidence->tested->universe;
    g_autofree char *culprit =
        evidence->series ? g_strdup_printf("; %s uses later bars", evidence->series) : NULL;
    warnings_add(warnings, "lookahead",
                 "the strategy looks ahead: its %s at %s change when the bars after them are "
                 "hidden%s", is_portfolio ? "weights" : "orders",
                 SHORT(describe_bar(evidence, evidence->changed_bar)),
                 is_portfolio ? "; a row may use only bars up to its own date" : culprit ?: "");
    return "fail";
}

const char *evidence_conclude(const Evidence *evidence, Warnings *warnings, GError **error)
{
    if (evidence_is_found(evidence) || evidence->series)
        warnings_remove(warnings, "peeking_indicator");
    if (evidence->changed_bar != NO_BAR)
        return explain_change(evidence, warnings, error);
    if (evidence->read_bar != NO_BAR) {
        warnings_add(warnings, "lookahead",
                     "the strategy looks ahead: at %s, next() reads a value that is not known yet; "
                     "%s uses later bars",
                     SHORT(describe_bar(evidence, evidence->read_bar)), evidence->series);
        return "fail";
    }
    if (evidence->series)
        warnings_add(warnings, "peeking_indicator",
                     "%s uses later bars, though on the bars that were checked next() reads no "
                     "value that they change",
                     evidence->series);
    return "pass";
}
