#include "results/forward/forward.h"

#include <math.h>

#include "base/warnings.h"
#include "market/bar_timing.h"
#include "results/forward/range.h"
#include "results/metrics/buy_hold.h"
#include "results/metrics/statistics.h"

#define MOST_MARKS 120
#define MOST_TRADES_SHOWN 100
#define ROUNDING_PCT 1e-7

/* With fewer, the summary says that it is early. */
#define FEW_BARS 30

static gsize count_up_to(const Bars *bars, gint64 time)
{
    return bars_find(bars, time + 1);
}

gsize forward_start(const Forward *forward)
{
    return MAX(count_up_to(forward->bars, forward->since), 1) - 1;
}

static double change_pct(const double *values, gsize from, gsize to)
{
    return (values[to] / values[from] - 1) * 100;
}

static json_t *describe_fall(const Forward *forward, gsize peak, gsize bar, double worst)
{
    double depth = change_pct(forward->ledger->equity, peak, bar);
    g_autofree char *summary = g_strdup_printf(
        "on %s the equity was %.2f%% below its peak; the backtest's worst was %.2f%%",
        BAR_AT(forward->bars, bar), -depth, fabs(worst));
    return json_pack("{s:o, s:o, s:f, s:f, s:s}", "peak",
                     bar_time_to_json(forward->bars->time[peak]), "time",
                     bar_time_to_json(forward->bars->time[bar]), "drawdown_pct", depth,
                     "backtest_pct", worst, "summary", summary);
}

/* Adds the deep falls to `falls`, and returns the bar of the highest equity. */
static gsize find_falls(const Forward *forward, json_t *falls)
{
    const double *equity = forward->ledger->equity;
    double worst = deepest_fall_pct(forward->backtest, forward->backtest_count);
    gsize peak = 0, start = forward_start(forward);
    bool is_noted = false;
    for (gsize bar = 0; bar < forward->bars->count; bar++) {
        if (equity[bar] >= equity[peak]) {
            peak = bar;
            is_noted = false;
        } else if (!is_noted && bar > start && forward->backtest_count > 1 &&
                   change_pct(equity, peak, bar) < worst - ROUNDING_PCT) {
            json_array_append_new(falls, describe_fall(forward, peak, bar, worst));
            is_noted = true;
        }
    }
    return peak;
}

json_t *forward_deep_drawdowns(const Forward *forward)
{
    json_t *falls = json_array();
    find_falls(forward, falls);
    return falls;
}

static void add_drawdown(json_t *record, const Forward *forward)
{
    g_autoptr(json_t) falls = json_array();
    gsize peak = find_falls(forward, falls);
    double worst = deepest_fall_pct(forward->backtest, forward->backtest_count);
    double current = change_pct(forward->ledger->equity, peak, forward->bars->count - 1);
    const json_t *latest = json_array_get(falls, json_array_size(falls) - 1);
    if (latest)
        warnings_add(json_object_get(record, "warnings"), "drawdown", "%s",
                     json_get_string(latest, "summary"));
    json_object_update_new(record, json_pack("{s:{s:I, s:f}, s:{s:o, s:b}}", "backtest", "bars",
                                             (json_int_t)forward->backtest_count,
                                             "max_drawdown_pct", worst, "drawdown", "current_pct",
                                             json_number_or_null(current), "is_beyond_backtest",
                                             latest && current < worst - ROUNDING_PCT));
}

static json_t *describe_trade(const Bars *bars, const Trade *trade)
{
    return json_pack("{s:s*, s:o, s:o, s:f, s:f, s:f, s:o, s:o}", "symbol",
                     bars->universe ? universe_member(bars->universe, trade->instrument)->symbol
                                    : NULL,
                     "entry_time", bar_time_to_json(bars->time[trade->entry_bar]), "exit_time",
                     bar_time_to_json(bars->time[trade->exit_bar]), "size", trade->size,
                     "entry_price", trade->entry_price, "exit_price", trade->exit_price, "profit",
                     json_number_or_null(trade_profit(trade)), "return_pct",
                     json_number_or_null(trade_return(trade) * 100));
}

static void add_performance(json_t *record, const Forward *forward, const double *held, gsize start)
{
    const Ledger *ledger = forward->ledger;
    gsize last = forward->bars->count - 1, count = 0, wins = 0;
    json_t *trades = json_array();
    for (gsize i = ledger->trade_count; i-- > 0;) {
        if (ledger->trades[i].exit_bar <= start)
            continue;
        wins += trade_profit(&ledger->trades[i]) > 0;
        if (count++ < MOST_TRADES_SHOWN)
            json_array_insert_new(trades, 0, describe_trade(forward->bars, &ledger->trades[i]));
    }
    json_t *metrics = json_pack(
        "{s:o, s:o, s:f, s:I, s:o, s:f, s:f}", "return_pct",
        json_number_or_null(change_pct(ledger->equity, start, last)), "buy_hold_return_pct",
        json_number_or_null(change_pct(held, start, last)), "max_drawdown_pct",
        deepest_fall_pct(ledger->equity + start, last - start + 1), "trades", (json_int_t)count,
        "win_rate_pct", json_number_or_null(count ? 100.0 * (double)wins / (double)count : NAN),
        "equity_start", ledger->equity[start], "equity_final", ledger->equity[last]);
    json_object_update_new(record, json_pack("{s:o, s:o}", "metrics", metrics, "trades", trades));
}

static void append_number(json_t *curve, const char *key, double value)
{
    json_array_append_new(json_object_get(curve, key), json_number_or_null(value));
}

static json_t *draw_curve(const Forward *forward, const double *held, const gsize *marks,
                          gsize count, const Expectation *expected)
{
    gsize start = forward_start(forward);
    json_t *curve =
        json_pack("{s:[], s:[], s:[], s:o?, s:o?, s:o?}", "time", "return_pct", "buy_hold_pct",
                  "low_pct", expected ? json_array() : NULL, "median_pct",
                  expected ? json_array() : NULL, "high_pct", expected ? json_array() : NULL);
    for (gsize i = 0; i < count; i++) {
        gsize bar = start + marks[i];
        json_array_append_new(json_object_get(curve, "time"),
                              bar_time_to_json(forward->bars->time[bar]));
        append_number(curve, "return_pct", change_pct(forward->ledger->equity, start, bar));
        append_number(curve, "buy_hold_pct", change_pct(held, start, bar));
        if (!expected)
            continue;
        append_number(curve, "low_pct", expected->returns[i].low);
        append_number(curve, "median_pct", expected->returns[i].median);
        append_number(curve, "high_pct", expected->returns[i].high);
    }
    return curve;
}

static json_t *describe_range(Range range)
{
    return json_pack("{s:o, s:o, s:o}", "low", json_number_or_null(range.low), "median",
                     json_number_or_null(range.median), "high", json_number_or_null(range.high));
}

static void add_expectation(json_t *record, const Forward *forward, const double *held, gsize bars)
{
    gsize marks[MOST_MARKS + 1] = {0}, last = MIN(bars, MOST_MARKS);
    for (gsize i = 1; i <= last; i++)
        marks[i] = i * bars / last;
    g_autofree Expectation *expected =
        bars ? forward_expect(forward->backtest, forward->backtest_count, marks, last + 1) : NULL;
    json_object_set_new(record, "expected",
                        expected ? json_pack("{s:f, s:i, s:I, s:o, s:o}", "confidence",
                                             RANGE_CONFIDENCE, "resamples", RANGE_RESAMPLES,
                                             "block", (json_int_t)expected->block, "return_pct",
                                             describe_range(expected->returns[last]),
                                             "max_drawdown_pct", describe_range(expected->drawdown))
                                 : json_null());
    json_object_set_new(record, "curve", draw_curve(forward, held, marks, last + 1, expected));
}

/* A bar's time is its start, and one that was still forming at the approval could not be seen. */
static void add_origins(json_t *record, const Forward *forward, gsize start)
{
    const Bars *bars = forward->bars;
    gsize seen =
        MAX(count_up_to(bars, forward->approved - bar_timing_recent_step(bars)), start + 1);
    gsize there = MAX(count_up_to(bars, forward->added), seen);
    gsize count = bars->count - start - 1, backfilled = seen - start - 1;
    json_object_update_new(record, json_pack("{s:I, s:I, s:I}", "bars", (json_int_t)count,
                                             "backfilled_bars", (json_int_t)backfilled,
                                             "unwatched_bars", (json_int_t)(there - seen)));
    Warnings *warnings = json_object_get(record, "warnings");
    if (backfilled)
        warnings_add(warnings, "backfilled",
                     "back-filled bars: %zu of %zu. They came after the approval but are dated "
                     "before it, so the source or the model could have seen them",
                     backfilled, count);
    if (there > seen)
        warnings_add(warnings, "unwatched",
                     "bars from before the schedule: %zu of %zu. They are later than the approval, "
                     "but could have swayed the choice to schedule this run",
                     there - seen, count);
}

/* Otherwise --from, or a file that was cut, would leave out a bad start unseen. */
static void warn_of_late_start(json_t *record, const Forward *forward)
{
    gint64 first = forward->bars->time[0];
    if (first > forward->since)
        warnings_add(json_object_get(record, "warnings"), "late_start",
                     "the data begins at %s, so the forward test leaves out what came between %s "
                     "and then\nschedule data that reaches back to the backtest",
                     BAR_AT(forward->bars, 0),
                     SHORT(clock_describe(&forward->bars->clock, forward->since)));
}

static const char *find_standing(const json_t *record)
{
    const json_t *range = json_object_get(json_object_get(record, "expected"), "return_pct");
    double change = json_get_number(json_object_get(record, "metrics"), "return_pct");
    if (json_get_integer(record, "bars") == 0)
        return "waiting";
    if (!range || isnan(change))
        return "unknown";
    return change < json_get_number(range, "low") - ROUNDING_PCT    ? "below"
           : change > json_get_number(range, "high") + ROUNDING_PCT ? "above"
                                                                    : "within";
}

static char *summarise(const json_t *record, const char *standing, const char *when)
{
    const json_t *range = json_object_get(json_object_get(record, "expected"), "return_pct");
    double change = json_get_number(json_object_get(record, "metrics"), "return_pct");
    gsize bars = json_get_integer(record, "bars");
    if (bars == 0)
        return g_strdup_printf("No bar has come since %s, the last that was known at approval.",
                               when);
    if (isnan(change))
        return g_strdup_printf("The account was wiped out by %s, so there is no forward test.",
                               when);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%+.2f%% over %zu %sbar%s since %s", change, bars,
                    (gsize)json_get_integer(record, "backfilled_bars") == bars ? "back-filled "
                                                                               : "",
                    bars == 1 ? "" : "s", when);
    if (range)
        g_string_append_printf(text, ", %s the %+.2f%% to %+.2f%% expected from the backtest.",
                               standing, json_get_number(range, "low"),
                               json_get_number(range, "high"));
    else
        g_string_append(text, ". The backtest gives no range: it is too short, or never traded.");
    if (range && bars < FEW_BARS)
        g_string_append(text, " That is too few bars to judge by.");
    return g_string_free(text, FALSE);
}

json_t *forward_record(const Forward *forward)
{
    const Bars *bars = forward->bars;
    gsize start = forward_start(forward);
    json_t *record = json_pack(
        "{s:s*, s:o, s:o, s:o, s:[]}", "timezone", clock_zone_name(&bars->clock), "approved",
        bar_time_to_json(forward->approved), "since", bar_time_to_json(bars->time[start]), "end",
        bar_time_to_json(bars->time[bars->count - 1]), "warnings");
    add_origins(record, forward, start);
    warn_of_late_start(record, forward);
    g_autofree double *held = holding_values(forward->bars, forward->ledger);
    add_performance(record, forward, held, start);
    add_expectation(record, forward, held, bars->count - 1 - start);
    add_drawdown(record, forward);
    const char *standing = find_standing(record);
    g_autofree char *summary = summarise(record, standing, BAR_AT(bars, start));
    json_object_update_new(record,
                           json_pack("{s:s, s:s}", "standing", standing, "summary", summary));
    return record;
}
