#include "jobs/schedule/update.h"

#include <string.h>

#include "jobs/schedule/binding.h"
#include "jobs/schedule/events.h"
#include "jobs/schedule/feed.h"
#include "jobs/schedule/position.h"
#include "jobs/schedule/rebalances.h"
#include "jobs/schedule/replay.h"
#include "jobs/schedule/signals.h"
#include "pipeline/backtest/trials.h"
#include "pipeline/run/files.h"
#include "pipeline/run/owner.h"
#include "pipeline/run/schedules.h"
#include "results/forward/changes.h"
#include "results/forward/forward.h"

#define SIGNALS_SHOWN 50
#define CHANGES_SHOWN 20

typedef struct {
    const Run *run;
    Draft *draft;
    Schedule *entry; /* the draft's */
    ScheduleState *state;
    Feed feed;

    /* From the last look. On the first there is no record, and the rest is from the backtest. */
    json_t *record;
    GBytes *trades, *backtest;
    gint64 tested_end;
} Look;

static void look_clear(Look *look)
{
    feed_clear(&look->feed);
    g_clear_pointer(&look->trades, g_bytes_unref);
    g_clear_pointer(&look->backtest, g_bytes_unref);
    json_decref(look->record);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Look, look_clear)

static Forward forward_of(const Look *look, const Replay *replay)
{
    gsize size = 0;
    const double *equity = look->backtest ? g_bytes_get_data(look->backtest, &size) : NULL;
    return (Forward){replay->bars,          &replay->ledger,    look->state->since,
                     look->state->approved, look->state->added, equity,
                     size / sizeof(double)};
}

/* The backtest's equity is kept as it is now, so that no later bar can move the range. */
static void fix_range(Look *look, const Replay *replay)
{
    Forward forward = forward_of(look, replay);
    gsize end = forward_start(&forward) + 1, first = MIN(replay->ledger.warmup_bars, end);
    g_clear_pointer(&look->backtest, g_bytes_unref);
    look->backtest = g_bytes_new(replay->ledger.equity + first, (end - first) * sizeof(double));
    draft_put(look->draft, "backtest", g_bytes_ref(look->backtest));
}

/* A portfolio's trades change with each rebalance, so its weights are compared in their place. */
static GBytes *pack_trades(const Replay *replay)
{
    return changes_pack_trades(replay->bars, replay->bars->universe ? &replay->backtest->ledger
                                                                    : &replay->ledger);
}

static void start_from(Look *look, const Replay *replay)
{
    gint64 since = look->state->since;
    if (last_time(look->feed.held) <= since) /* a resampled bar may be dated by its end */
        look->state->since = MAX(since, last_time(replay->bars));
    fix_range(look, replay);
    look->trades = pack_trades(replay);
    look->tested_end = last_time(replay->bars);
}

static bool recall(Look *look, GError **error)
{
    look->tested_end = look->state->tested_end;
    return (look->record = scheduled_read_json(look->run, look->entry, "forward", error)) &&
           (look->trades = scheduled_read(look->run, look->entry, "trades", error)) &&
           (look->backtest = scheduled_read(look->run, look->entry, "backtest", error));
}

static void note_change(json_t *changes, Warnings *warnings, json_t *change)
{
    if (!change)
        return;
    warnings_add(warnings, json_get_string(change, "kind"), "%s",
                 json_get_string(change, "message"));
    json_object_set_new(change, "noticed", run_time_now());
    json_array_append_new(changes, change);
}

static const char *rules_of(const Replay *replay)
{
    return replay->ledger.is_librarys ? "library" : "rbi";
}

/* A record that names no rules was made when there were only the library's. */
static bool have_rules_changed(const Look *look, const Replay *replay)
{
    const char *before = json_get_string(look->record, "rules") ?: "library";
    return look->record && !g_str_equal(before, rules_of(replay));
}

static const char *explain_change(const Look *look, const Replay *replay, bool have_bars_changed)
{
    if (have_rules_changed(look, replay))
        return replay->ledger.is_librarys ? ", as it now runs on backtesting.py's rules"
                                          : ", as rbi's broker now corrects backtesting.py's "
                                            "rules; see the result's corrections";
    return have_bars_changed ? "" : ", though no bar did: the code depends on later bars";
}

/* Under trade_on_close, a fill is dated on the bar of its order, but is made a bar later. And the
 * last of a script's own bars may have been only a part of one, as may a universe's last row. */
static json_t *find_changes(Look *look, const Replay *replay, GBytes *trades)
{
    json_t *changes = json_deep_copy(json_object_get(look->record, "changes")) ?: json_array();
    bool is_last_bar_open = replay->backtest->own_bars || replay->bars->universe ||
                            json_get_flag(replay->backtest->settings, "trade_on_close");
    json_t *in_bars = changes_in_bars(look->feed.held, look->feed.bars);
    json_t *in_trades =
        changes_in_trades(look->trades, trades, look->tested_end - is_last_bar_open);
    const char *cause = explain_change(look, replay, in_bars != NULL);
    if (in_trades)
        json_object_set_new(in_trades, "message",
                            json_sprintf("%s%s", json_get_string(in_trades, "message"), cause));
    note_change(changes, look->feed.warnings, in_bars);
    note_change(changes, look->feed.warnings, in_trades);
    while (json_array_size(changes) > CHANGES_SHOWN)
        json_array_remove(changes, 0);
    return changes;
}

/* The last bar of the look before counts again, as it may have been only a part of one. Bars from
 * before the schedule was last added are history, but for the last, whose orders were pending. */
static void add_signals(Look *look, const Replay *replay, const Forward *forward, json_t *record)
{
    const json_t *resumed = look->state->resumed;
    gint64 added = resumed ? json_integer_value(resumed) : forward->added;
    gint64 from = look->record ? MAX(look->tested_end, added) : added;
    gsize count, first = MAX(bars_find(replay->bars, from + 1), 1) - 1;
    g_autoptr(json_t) first_time = bar_time_to_json(replay->bars->time[first]);
    SignalSource source = {replay->backtest, replay->bars, &replay->ledger, forward_start(forward)};
    g_autoptr(json_t) signals = replay->bars->universe
                                    ? rebalances_find_signals(&source, first, SIGNALS_SHOWN, &count)
                                    : signals_find(&source, first, SIGNALS_SHOWN, &count,
                                                   json_object_get(record, "warnings"));
    json_t *shown = json_array();
    FOR_EACH_ITEM (signal, signals) {
        if (strcmp(json_get_string(signal, "time"), json_string_value(first_time)) >= 0)
            announce_signal(look->draft, signal, record, look->record);
        if (signal_index + SIGNALS_SHOWN >= json_array_size(signals))
            json_array_append(shown, signal);
    }
    json_object_update_new(
        record, json_pack("{s:I, s:o}", "signal_count", (json_int_t)count, "signals", shown));
}

static void add_checks(json_t *record, const Result *result)
{
    json_t *checks = result_checks_to_json(&result->checks);
    json_object_set_new(record, "checks", checks);
    FOR_EACH_MEMBER (name, outcome, checks)
        if (g_strcmp0(json_string_value(outcome), "fail") == 0)
            warnings_add(
                json_object_get(record, "warnings"), "failed_check",
                "the %s check failed on these bars, so this forward test cannot be trusted", name);
}

/* Whether a backtest that no schedule made is this very result. Once there is a record, only one
 * made since then counts: data that changes back has changed. */
static bool is_tested_already(const Look *look)
{
    for (gsize number = look->run->backtests->len; number > 0; number--) {
        if (g_strcmp0(run_plan(look->run, number)->data_sha256, look->feed.sha256) != 0)
            continue;
        g_autoptr(json_t) result =
            run_read_json(look->run, result_file(number, FILE_RESULT).path, NULL);
        if (binding_is_same(result, look->entry->as_read) &&
            g_strcmp0(json_get_string(result, "created"),
                      json_get_string(look->record, "updated")) > 0)
            return true;
    }
    return false;
}

/* A schedule tries nothing new, but its account may have since. */
static bool raise_trials(const Look *look, GError **error)
{
    const Plan *plan = run_plan(look->run, look->entry->based_on);
    g_autoptr(json_t) count =
        trials_count(account_of_run(look->run), plan ? plan->data_sha256 : NULL, error);
    if (json_get_integer(count, "trials") > look->state->trials)
        look->state->trials = json_get_integer(count, "trials");
    return count != NULL;
}

static bool write_record(Look *look, const Replay *replay, GError **error)
{
    if (!raise_trials(look, error))
        return false;
    g_autoptr(GBytes) trades = pack_trades(replay);
    g_autoptr(json_t) changes = find_changes(look, replay, trades);
    GBytes *checked = scheduled_read(look->run, look->entry, "checked", NULL);
    g_autoptr(GByteArray) memo = checked ? g_bytes_unref_to_array(checked) : g_byte_array_new();
    g_autoptr(Result) result =
        replay_to_result(replay, look->entry, look->feed.sha256, look->feed.warnings, memo, error);
    if (!result)
        return false;
    if (memo->len > 0)
        draft_put(look->draft, "checked", g_bytes_new(memo->data, memo->len));

    if (have_rules_changed(look, replay))
        fix_range(look, replay);
    Forward forward = forward_of(look, replay);
    g_autoptr(json_t) record =
        json_pack("{s:o, s:s}", "updated", run_time_now(), "rules", rules_of(replay));
    json_object_update_new(record, forward_record(&forward));
    json_object_update_new(record, (replay->bars->universe
                                        ? rebalances_describe_position
                                        : position_describe)(replay->backtest, replay->bars));
    json_object_set(record, "changes", changes);
    add_checks(record, result);
    if (!is_tested_already(look))
        replay_add_result(replay, g_steal_pointer(&result), look->draft);
    add_signals(look, replay, &forward, record);
    announce_drawdowns(look->draft, &forward);

    g_autofree char *hash = draft_put_bars(look->draft, look->feed.bars);
    set_text(&look->state->bars, hash);
    look->state->tested_end = last_time(replay->bars);
    draft_put(look->draft, "trades", g_steal_pointer(&trades));
    draft_put(look->draft, "forward", json_to_bytes(record));
    look->draft->has_new_record = true;
    return true;
}

bool update_draft(const Run *run, Draft *draft, GError **error)
{
    g_auto(Look) look = {run, draft, draft->entry, .state = &draft->entry->state};
    if (!feed_read(&look.feed, run, draft, error))
        return false;
    bool is_first = !json_object_get(look.state->files, "forward");
    bool has_changed = g_strcmp0(look.feed.sha256, look.state->bars) != 0;
    if (!is_first && !has_changed)
        return true;

    g_autoptr(Replay) before = is_first ? replay_run(run, look.entry, look.feed.held, error) : NULL;
    if (is_first ? !before : !recall(&look, error))
        return false;
    if (before)
        start_from(&look, before);
    g_autoptr(Replay) now = has_changed ? replay_run(run, look.entry, look.feed.bars, error) : NULL;
    return (now || !has_changed) && write_record(&look, now ?: before, error);
}
