#include "results/sweep/sweep.h"

#include <math.h>

#include "results/luck/luck.h"
#include "results/metrics/metrics.h"
#include "results/sweep/splice.h"
#include "results/sweep/track.h"
#include "results/sweep/trials.h"

/* Where each fold starts, in percent of the bars. Its point is picked on all the bars before. */
static const gsize FOLD_STARTS[] = {25, 40, 55, 70, 85};
#define FOLDS G_N_ELEMENTS(FOLD_STARTS)

/* This fold's pick is the chosen point, and everything from its start on is the hold-out. */
#define SPLIT_FOLD 3

G_STATIC_ASSERT(FOLDS + 1 == SHARPE_PREFIXES);

/* The best point so far on the bars before a fold. */
typedef struct {
    Splice *backtest; /* NULL while there is none, or while it is only recalled */
    gsize point;
    double sharpe; /* NaN while there is none */
    bool is_brief;
} Leader;

struct Sweep {
    const Bars *bars;
    json_t *points;
    json_t *marks; /* for each point, its "sharpe" before each fold, and whether that is "brief" */
    double *per_year; /* of the sweep's own bars, by the warm-up; 0 until it is needed */
    Leader leaders[FOLDS];
};

Sweep *sweep_new(const Bars *bars, const json_t *grid)
{
    Sweep *sweep = g_new(Sweep, 1);
    *sweep = (Sweep){bars, json_array(), json_array(), .per_year = g_new0(double, bars->count)};
    for (gsize i = 0; i < json_array_size(grid); i++) {
        json_array_append_new(sweep->points, json_pack("{s:O}", "params", json_array_get(grid, i)));
        json_array_append_new(sweep->marks, json_array());
    }
    for (gsize fold = 0; fold < FOLDS; fold++)
        sweep->leaders[fold].sharpe = NAN;
    return sweep;
}

void sweep_free(Sweep *sweep)
{
    for (gsize fold = 0; fold < FOLDS; fold++)
        splice_free(sweep->leaders[fold].backtest);
    json_decref(sweep->points);
    json_decref(sweep->marks);
    g_free(sweep->per_year);
    g_free(sweep);
}

/* Goes by time, since a point may have resampled its bars. The fold after the last is the end. */
static gsize fold_start(const Sweep *sweep, gsize fold, const Bars *bars)
{
    if (fold == FOLDS)
        return bars->count;
    gint64 time = sweep->bars->time[sweep->bars->count * FOLD_STARTS[fold] / 100];
    return MAX(bars_find(bars, time), 1);
}

/* A ratio from the few bars that a long warm-up leaves is mostly noise, and would often be the
 * highest. So it is picked only if there is no other. */
static bool is_brief(gsize observations, gsize end)
{
    return (double)observations < (double)end / 4;
}

/* A tie goes to the earlier point, so the order of arrival does not matter. */
static bool is_better(const Leader *own, const Leader *other)
{
    if (isnan(own->sharpe) || isnan(other->sharpe))
        return !isnan(own->sharpe);
    if (own->is_brief != other->is_brief)
        return other->is_brief;
    return own->sharpe > other->sharpe ||
           (own->sharpe == other->sharpe && own->point < other->point);
}

static void choose_leaders(Sweep *sweep, gsize point)
{
    FOR_EACH_ITEM (mark, json_array_get(sweep->marks, point)) {
        Leader own = {NULL, point, json_get_number(mark, "sharpe"), json_get_flag(mark, "brief")};
        if (!is_better(&own, &sweep->leaders[mark_index]))
            continue;
        splice_free(sweep->leaders[mark_index].backtest);
        sweep->leaders[mark_index] = own;
    }
}

static bool lacks_ledger(const Leader *leader, gsize point)
{
    return !isnan(leader->sharpe) && leader->point == point && !leader->backtest;
}

static SweepTrack track_of(const Sweep *sweep, const Bars *bars, const Ledger *ledger)
{
    double own = 0, *per_year = bars == sweep->bars ? &sweep->per_year[ledger->warmup_bars] : &own;
    *per_year = *per_year ?: sweep_bars_per_year(bars, ledger);
    return sweep_track_of(bars, ledger, *per_year);
}

static json_t *figures_of(const SweepTrack *track, gsize first, gsize end)
{
    return sweep_track_figures(track, first, end, sweep_track_sharpe(track, first, end).annual);
}

static void measure(Sweep *sweep, gsize point, const Bars *bars, const Ledger *ledger)
{
    g_auto(SweepTrack) track = track_of(sweep, bars, ledger);
    gsize ends[FOLDS + 1], counts[FOLDS + 1];
    double sharpes[FOLDS + 1];
    for (gsize fold = 0; fold <= FOLDS; fold++)
        ends[fold] = fold_start(sweep, fold, bars);
    sweep_track_sharpes(&track, ends, sharpes, counts);

    json_t *marks = json_array();
    for (gsize fold = 0; fold < FOLDS; fold++) {
        bool is_ruined = ledger->equity[ends[fold] - 1] == 0;
        json_array_append_new(marks, json_pack("{s:o, s:b}", "sharpe",
                                               json_number_or_null(is_ruined ? NAN : sharpes[fold]),
                                               "brief", is_brief(counts[fold], ends[fold])));
    }
    json_array_set_new(sweep->marks, point, marks);
    gsize split = ends[SPLIT_FOLD];
    json_object_update_new(json_array_get(sweep->points, point),
                           json_pack("{s:s, s:o, s:o, s:o}", "status",
                                     ledger->trade_count > 0 ? "done" : "no_trades", "earlier",
                                     sweep_track_figures(&track, 0, split, sharpes[SPLIT_FOLD]),
                                     "later", figures_of(&track, split, bars->count), "whole",
                                     sweep_track_figures(&track, 0, bars->count, sharpes[FOLDS])));
}

/* The folds that a point leads share one copy of it. */
void sweep_add_ledger(Sweep *sweep, gsize point, const Bars *bars, const Ledger *ledger)
{
    if (!json_object_get(json_array_get(sweep->points, point), "status"))
        measure(sweep, point, bars, ledger);
    choose_leaders(sweep, point);
    g_autoptr(Splice) copy = NULL;
    for (Leader *leader = sweep->leaders; leader < sweep->leaders + FOLDS; leader++)
        if (lacks_ledger(leader, point))
            leader->backtest = splice_share(copy = copy ?: splice_copy(bars, ledger));
}

/* One that was recalled may have led, and then the next best does. */
void sweep_add_failure(Sweep *sweep, gsize point, const char *message)
{
    json_t *params = json_object_get(json_array_get(sweep->points, point), "params");
    json_array_set_new(sweep->points, point,
                       json_pack("{s:O, s:s, s:o}", "params", params, "status", "failed", "error",
                                 json_clean_string(message)));
    json_array_clear(json_array_get(sweep->marks, point));
    for (Leader *leader = sweep->leaders; leader < sweep->leaders + FOLDS; leader++) {
        if (!lacks_ledger(leader, point))
            continue;
        leader->sharpe = NAN;
        for (gsize other = 0; other < json_array_size(sweep->points); other++)
            choose_leaders(sweep, other);
    }
}

json_t *sweep_note(const Sweep *sweep, gsize point)
{
    json_t *note = json_copy(json_array_get(sweep->points, point));
    json_object_del(note, "error");
    json_object_set_new(note, "point", json_integer((json_int_t)point));
    json_object_set(note, "folds", json_array_get(sweep->marks, point));
    return note;
}

void sweep_recall(Sweep *sweep, const json_t *note)
{
    gsize point = (gsize)json_get_integer(note, "point");
    json_t *own = json_array_get(sweep->points, point), *marks = json_object_get(note, "folds");
    if (!json_equal(json_object_get(note, "params"), json_object_get(own, "params")) ||
        json_array_size(marks) != FOLDS || json_object_get(own, "status"))
        return;
    json_object_update_new(own, json_deep_copy(note));
    json_object_del(own, "point");
    json_object_del(own, "folds");
    json_array_set_new(sweep->marks, point, json_deep_copy(marks));
    choose_leaders(sweep, point);
}

bool sweep_wants(const Sweep *sweep, gsize point)
{
    for (gsize fold = 0; fold < FOLDS; fold++)
        if (lacks_ledger(&sweep->leaders[fold], point))
            return true;
    return !json_object_get(json_array_get(sweep->points, point), "status");
}

/* Follows the leader through the folds from `first` up to, but without, `end`. */
static void follow(Splice *splice, const Sweep *sweep, const Leader *leader, gsize first, gsize end)
{
    const Splice *own = leader->backtest;
    bool has_bars = own && fold_start(sweep, first, own->bars) < fold_start(sweep, end, own->bars);
    const Bars *bars = has_bars ? own->bars : sweep->bars;
    splice_follow(splice, bars, has_bars ? &own->ledger : NULL, fold_start(sweep, first, bars),
                  fold_start(sweep, end, bars));
}

static json_t *time_at(const Bars *bars, gsize index)
{
    return bar_time_to_json(bars->time[index]);
}

static json_t *describe_splice(const Splice *splice)
{
    const Bars *bars = splice->bars;
    return json_pack("{s:o, s:o, s:o, s:o}", "start", time_at(bars, 1), "end",
                     time_at(bars, bars->count - 1), "metrics",
                     STRUCT_TAKE(Metrics, metrics_compute(bars, &splice->ledger)), "buy_hold",
                     STRUCT_TAKE(Metrics, metrics_of_holding(bars, &splice->ledger)));
}

static json_t *describe_pick(const Sweep *sweep, const Leader *leader)
{
    return json_pack("{s:I, s:O}", "point", (json_int_t)leader->point, "params",
                     json_object_get(json_array_get(sweep->points, leader->point), "params"));
}

static json_t *describe_fold(const Sweep *sweep, gsize fold)
{
    const Leader *leader = &sweep->leaders[fold];
    json_t *entry = json_pack(
        "{s:o, s:o, s:n}", "start", time_at(sweep->bars, fold_start(sweep, fold, sweep->bars)),
        "end", time_at(sweep->bars, fold_start(sweep, fold + 1, sweep->bars) - 1), "point");
    if (!leader->backtest)
        return entry;
    g_auto(SweepTrack) track = track_of(sweep, leader->backtest->bars, &leader->backtest->ledger);
    gsize first = fold_start(sweep, fold, track.bars),
          end = fold_start(sweep, fold + 1, track.bars);
    json_object_update_new(entry, describe_pick(sweep, leader));
    json_object_set_new(entry, "earlier", figures_of(&track, 0, first));
    json_object_set_new(entry, "later", figures_of(&track, first, end));
    return entry;
}

static json_t *hold_out(const Sweep *sweep, double cash)
{
    g_autoptr(Splice) splice = splice_new(cash);
    follow(splice, sweep, &sweep->leaders[SPLIT_FOLD], SPLIT_FOLD, FOLDS);
    return describe_splice(splice);
}

static bool is_same_pick(const Leader *a, const Leader *b)
{
    return a->backtest && b->backtest && a->point == b->point;
}

static json_t *walk_forward(const Sweep *sweep, double cash)
{
    g_autoptr(Splice) splice = splice_new(cash);
    json_t *folds = json_array();
    for (gsize fold = 0, since = 0; fold < FOLDS; fold++) {
        const Leader *leader = &sweep->leaders[fold];
        json_array_append_new(folds, describe_fold(sweep, fold));
        if (fold + 1 < FOLDS && is_same_pick(leader, leader + 1))
            continue; /* its trades stay open, at no cost */
        follow(splice, sweep, leader, since, fold + 1);
        since = fold + 1;
    }
    json_t *report = describe_splice(splice);
    json_object_set_new(report, "luck",
                        STRUCT_TAKE(Luck, luck_assess(splice->bars, &splice->ledger)));
    json_object_set_new(report, "folds", folds);
    return report;
}

/* A spread wider than chance gives is real difference between the points. Counting it as luck
 * would hide a true edge behind the points that trade against it. */
static json_t *deflate(const Sharpe *sharpe, SweepTrials trials)
{
    double variance = fmin(trials.variance, sharpe_chance_variance(sharpe));
    double benchmark = sharpe_best_by_chance(trials.count, variance);
    return json_pack("{s:o, s:f, s:f, s:f, s:o}", "probability",
                     json_number_or_null(sharpe_probability(sharpe, benchmark)), "sharpe",
                     sharpe->annual, "best_by_chance", benchmark, "variance", variance,
                     "observed_variance", json_number_or_null(trials.variance));
}

static SweepTrials count_trials(json_t *record, const json_t *history)
{
    g_autoptr(json_t) records = json_pack("[O]", record);
    for (gsize i = 0; i < json_array_size(history); i++)
        json_array_append(records, json_array_get(history, i));
    SweepTrials trials = sweep_trials_in(records, json_get_string(record, "data_sha256"));
    int others = MAX((int)json_get_integer(record, "trials") - trials.count, 0);
    json_object_set_new(record, "earlier_trials", json_integer(others));
    trials.count += others;
    trials.sweeps = MAX(trials.sweeps, (int)json_get_integer(record, "sweeps"));
    return trials;
}

json_t *sweep_points(const Sweep *sweep)
{
    return sweep->points;
}

void sweep_report(const Sweep *sweep, json_t *record, const json_t *history)
{
    json_object_set(record, "points", sweep->points);
    SweepTrials trials = count_trials(record, history);
    const Leader *chosen = &sweep->leaders[SPLIT_FOLD];
    json_object_update_new(
        record, json_pack("{s:s*, s:o, s:n, s:n, s:n, s:i, s:i, s:n}", "timezone",
                          clock_zone_name(&sweep->bars->clock), "split",
                          time_at(sweep->bars, fold_start(sweep, SPLIT_FOLD, sweep->bars)),
                          "chosen", "holdout", "walk_forward", "trials", trials.count, "sweeps",
                          trials.sweeps, "deflated_sharpe"));
    if (!chosen->backtest)
        return;
    double cash = chosen->backtest->ledger.equity[0];
    json_object_set_new(record, "chosen", describe_pick(sweep, chosen));
    json_object_set_new(record, "holdout", hold_out(sweep, cash));
    json_object_set_new(record, "walk_forward", walk_forward(sweep, cash));
    g_auto(SweepTrack) track = track_of(sweep, chosen->backtest->bars, &chosen->backtest->ledger);
    Sharpe sharpe = sweep_track_sharpe(&track, 0, fold_start(sweep, SPLIT_FOLD, track.bars));
    json_object_set_new(record, "deflated_sharpe", deflate(&sharpe, trials));
}
