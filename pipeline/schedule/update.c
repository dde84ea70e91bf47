#include "pipeline/schedule/update.h"

#include <string.h>

#include "market/growing.h"
#include "market/market.h"
#include "market/rhythm.h"
#include "market/snapshot.h"
#include "pipeline/names.h"
#include "pipeline/schedule/binding.h"
#include "pipeline/schedule/book.h"
#include "pipeline/schedule/book_signals.h"
#include "pipeline/schedule/event.h"
#include "pipeline/schedule/period.h"
#include "pipeline/schedule/replay.h"
#include "results/forward.h"
#include "results/forward_changes.h"

#define SIGNALS_SHOWN 50
#define CHANGES_SHOWN 20

typedef struct {
    const Run *run;
    Draft *draft;
    json_t *entry, *state; /* the draft's */
    Bars *held, *bars;     /* at the last look, and now */
    char *sha256;          /* of `bars` */
    Warnings *warnings;    /* for the result */

    /* From the last look. On the first there is no record, and the rest is from the backtest. */
    json_t *record;
    GBytes *trades, *backtest;
    gint64 tested_end;
} Look;

static void look_clear(Look *look)
{
    g_clear_pointer(&look->held, bars_free);
    g_clear_pointer(&look->bars, bars_free);
    g_clear_pointer(&look->trades, g_bytes_unref);
    g_clear_pointer(&look->backtest, g_bytes_unref);
    json_decref(look->warnings);
    json_decref(look->record);
    g_free(look->sha256);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Look, look_clear)

static gint64 last_time(const Bars *bars)
{
    return bars->time[bars->count - 1];
}

static void set_state(Look *look, const char *key, gint64 value)
{
    json_object_set_new(look->state, key, json_integer(value));
}

/* The provider's cache is shared, and so what it noticed may not be news to this schedule. */
static void drop_warnings(Warnings *warnings, const char *kind)
{
    for (gsize i = json_array_size(warnings); i-- > 0;)
        if (g_strcmp0(json_get_string(json_array_get(warnings, i), "kind"), kind) == 0)
            json_array_remove(warnings, i);
}

/* A bar that is dated in the future was a mistake, which its source must be able to take back. */
static gint64 last_credible_time(const Bars *bars)
{
    gsize count = bars_find(bars, g_get_real_time() * 1000 + NANOSECONDS_PER_DAY);
    return count > 0 ? bars->time[count - 1] : last_time(bars);
}

static bool check_not_shorter(const Look *look, GError **error)
{
    g_autofree char *now = bar_time_describe(last_time(look->bars)),
                    *before = bar_time_describe(last_time(look->held));
    return last_time(look->bars) >= last_credible_time(look->held) ||
           error_set(error, ERROR_INPUT,
                     "%s now ends at %s, but reached %s before\n"
                     "if it is being rewritten, the next tick will have it; otherwise restore it",
                     json_get_string(look->entry, "data"), now, before);
}

/* A last line without a line break waits, but not if it is a bar that was taken before. */
static Bars *follow(Look *look, GError **error)
{
    const char *spec = json_get_string(look->entry, "data");
    const json_t *options = json_object_get(look->entry, "data_options");
    bool ends_lines = json_is_true(json_object_get(look->state, "ends_lines"));
    g_autoptr(Bars) bars = market_follow(spec, options, &ends_lines, look->warnings, error);
    json_object_set_new(look->state, "ends_lines", json_boolean(ends_lines));
    if (!bars || last_time(bars) >= last_time(look->held))
        return g_steal_pointer(&bars);
    g_autoptr(Warnings) repeated = warnings_new();
    return market_follow(spec, options, NULL, repeated, NULL) ?: g_steal_pointer(&bars);
}

static bool read_bars(Look *look, GError **error)
{
    look->held = run_load_bars(look->run, json_get_string(look->state, "bars") ?: "", error);
    Bars *fresh = look->held ? follow(look, error) : NULL;
    if (!fresh)
        return false;
    drop_warnings(look->warnings, "rewritten_bars");
    if (fresh->time[0] > last_time(look->held))
        warnings_add(look->warnings, "missed_bars",
                     "the data no longer reaches back to the last tick, so bars may be missing\n"
                     "tick more often, or keep more rows in the file");
    if (!(look->bars = growing_join(look->held, fresh, error)))
        return false;
    look->sha256 = snapshot_hash(look->bars);
    return check_not_shorter(look, error);
}

/* By when bars came, and not by their dates: only a feed that has stopped is stale. */
static void check_freshness(Look *look)
{
    gint64 now = g_get_real_time() / G_USEC_PER_SEC;
    gint64 arrived = json_get_integer(look->state, "arrived");
    gint64 patience = json_get_integer(look->entry, "stale_after_seconds")
                          ?: rhythm_longest_wait(look->bars) / NANOSECONDS_PER_SECOND;
    if (last_time(look->bars) > last_time(look->held)) {
        set_state(look, "arrived", now);
        json_object_set_new(look->entry, "stale", json_null());
    } else if (now - arrived > patience && !json_is_object(json_object_get(look->entry, "stale"))) {
        g_autofree char *period = period_format(patience),
                        *last = bar_time_describe(last_time(look->bars)),
                        *key = g_strdup_printf("%" G_GINT64_FORMAT, arrived);
        g_autofree char *message =
            g_strdup_printf("no new bar has come for more than %s; the last is %s", period, last);
        json_object_set_new(look->entry, "stale",
                            json_pack("{s:o, s:s}", "since", run_time_now(), "message", message));
        json_array_append_new(
            look->draft->events,
            event_new(look->entry, "stale", key, message,
                      json_pack("{s:o}", "last_bar", forward_time(last_time(look->bars)))));
    }
}

static Forward forward_of(const Look *look, const Replay *replay)
{
    gsize size = 0;
    const double *equity = look->backtest ? g_bytes_get_data(look->backtest, &size) : NULL;
    return (Forward){replay->bars,
                     &replay->ledger,
                     json_get_integer(look->state, "since"),
                     json_get_integer(look->state, "approved"),
                     json_get_integer(look->state, "added"),
                     equity,
                     size / sizeof(double)};
}

/* The backtest's equity is kept as it is now, so that nothing later can move the range. */
static void start_from(Look *look, const Replay *replay)
{
    gint64 since = json_get_integer(look->state, "since");
    if (last_time(look->held) <= since) /* a resampled bar may be dated by its end */
        set_state(look, "since", MAX(since, last_time(replay->bars)));
    Forward forward = forward_of(look, replay);
    gsize end = forward_start(&forward) + 1, first = MIN(replay->ledger.warmup_bars, end);
    look->backtest = g_bytes_new(replay->ledger.equity + first, (end - first) * sizeof(double));
    look->trades = changes_pack_trades(replay->bars, &replay->ledger);
    look->tested_end = last_time(replay->bars);
    draft_put(look->draft, "backtest", g_bytes_ref(look->backtest));
}

static bool recall(Look *look, GError **error)
{
    look->tested_end = json_get_integer(look->state, "tested_end");
    return (look->record = record_read_json(look->run, look->entry, "forward", error)) &&
           (look->trades = record_read(look->run, look->entry, "trades", error)) &&
           (look->backtest = record_read(look->run, look->entry, "backtest", error));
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

/* Under trade_on_close, a fill is dated on the bar of its order, but is made a bar later. And the
 * last of a script's own bars may have been only a part of one. */
static json_t *find_changes(Look *look, const Replay *replay, GBytes *trades)
{
    json_t *changes = json_deep_copy(json_object_get(look->record, "changes")) ?: json_array();
    bool is_last_bar_open =
        replay->backtest->own_bars ||
        json_is_true(json_object_get(replay->backtest->settings, "trade_on_close"));
    json_t *in_bars = changes_in_bars(look->held, look->bars);
    json_t *in_trades =
        changes_in_trades(look->trades, trades, look->tested_end - is_last_bar_open);
    if (in_trades && !in_bars)
        json_object_set_new(in_trades, "message",
                            json_sprintf("%s, though no bar did: the code depends on later bars",
                                         json_get_string(in_trades, "message")));
    note_change(changes, look->warnings, in_bars);
    note_change(changes, look->warnings, in_trades);
    while (json_array_size(changes) > CHANGES_SHOWN)
        json_array_remove(changes, 0);
    return changes;
}

/* Without sizes and prices, which move whenever a rewritten bar moves the equity. */
static char *signal_key(const json_t *signal)
{
    GString *key = g_string_new(json_get_string(signal, "time"));
    gsize i;
    json_t *order;
    json_array_foreach (json_object_get(signal, "orders"), i, order)
        g_string_append_printf(key, " %s %s", json_get_string(order, "action"),
                               json_get_string(order, "side"));
    return g_string_free(key, FALSE);
}

static void announce_signal(Look *look, json_t *signal, const json_t *record)
{
    const json_t *known = json_object_get(look->record, "signals");
    g_autofree char *key = signal_key(signal),
                    *last = signal_key(json_array_get(known, json_array_size(known) - 1));
    if (g_str_equal(key, last))
        return;
    bool is_latest = json_equal(json_object_get(signal, "time"), json_object_get(record, "end"));
    const json_t *position = json_object_get(record, "position");
    json_t *data = json_copy(signal);
    json_object_del(data, "summary");
    json_object_update_new(data, json_pack("{s:b, s:{s:O, s:O}, s:O}", "is_latest", is_latest,
                                           "position", "side", json_object_get(position, "side"),
                                           "size", json_object_get(position, "size"), "checks",
                                           json_object_get(record, "checks")));
    const char *time = json_get_string(signal, "time");
    gsize length = g_str_has_suffix(time, "T00:00:00Z") ? strcspn(time, "T") : strlen(time);
    g_autofree char *summary =
        g_strdup_printf("%.*s: %s", (int)length, time, json_get_string(signal, "summary"));
    json_array_append_new(look->draft->events,
                          event_new(look->entry, "signal", key, summary, data));
}

/* The last bar of the look before counts again, as it may have been only a part of one. Bars from
 * before the schedule was last added are history, but for the last, whose orders were pending. */
static void add_signals(Look *look, const Replay *replay, const Forward *forward, json_t *record)
{
    const json_t *resumed = json_object_get(look->state, "resumed");
    gint64 added = resumed ? json_integer_value(resumed) : forward->added;
    gint64 from = look->record ? MAX(look->tested_end, added) : added;
    gsize count, first = MAX(bars_find(replay->bars, from + 1), 1) - 1;
    g_autoptr(json_t) first_time = forward_time(replay->bars->time[first]);
    SignalSource source = {replay->backtest, replay->bars, &replay->ledger, forward_start(forward)};
    g_autoptr(json_t) signals =
        book_signals(&source, first, SIGNALS_SHOWN, &count, json_object_get(record, "warnings"));
    json_t *shown = json_array(), *signal;
    gsize i;
    json_array_foreach (signals, i, signal) {
        if (strcmp(json_get_string(signal, "time"), json_string_value(first_time)) >= 0)
            announce_signal(look, signal, record);
        if (i + SIGNALS_SHOWN >= json_array_size(signals))
            json_array_append(shown, signal);
    }
    json_object_update_new(
        record, json_pack("{s:I, s:o}", "signal_count", (json_int_t)count, "signals", shown));
}

static void announce_drawdowns(Look *look, const Forward *forward)
{
    g_autoptr(json_t) falls = forward_deep_drawdowns(forward);
    gsize i;
    json_t *fall;
    json_array_foreach (falls, i, fall) {
        const char *peak = json_get_string(fall, "peak");
        if (g_strcmp0(peak, json_get_string(look->state, "fallen_from")) <= 0)
            continue;
        json_object_set_new(look->state, "fallen_from", json_string(peak));
        json_t *data = json_copy(fall);
        json_object_del(data, "summary");
        json_array_append_new(
            look->draft->events,
            event_new(look->entry, "drawdown", peak, json_get_string(fall, "summary"), data));
    }
}

static void add_checks(json_t *record, const json_t *result)
{
    json_t *checks = json_object_get(result, "checks"), *outcome;
    const char *name;
    json_object_set(record, "checks", checks);
    json_object_foreach (checks, name, outcome)
        if (g_strcmp0(json_string_value(outcome), "fail") == 0)
            warnings_add(json_object_get(record, "warnings"), "failed_check",
                         "the %s check failed on these bars, so this record cannot be trusted",
                         name);
}

/* Whether a backtest that no schedule made is this very result. Once there is a record, only one
 * made since then counts: data that changes back has changed. */
static bool is_tested_already(const Look *look)
{
    const json_t *plans = run_get(look->run, "backtests");
    for (gsize number = json_array_size(plans); number > 0; number--) {
        if (g_strcmp0(json_get_string(json_array_get(plans, number - 1), "data_sha256"),
                      look->sha256) != 0)
            continue;
        g_autoptr(json_t) result =
            run_read_json(look->run, result_file(number, FILE_RESULT).path, NULL);
        if (binding_is_same(result, look->entry) &&
            g_strcmp0(json_get_string(result, "created"),
                      json_get_string(look->record, "updated")) > 0)
            return true;
    }
    return false;
}

static bool write_record(Look *look, const Replay *replay, GError **error)
{
    g_autoptr(GBytes) trades = changes_pack_trades(replay->bars, &replay->ledger);
    g_autoptr(json_t) changes = find_changes(look, replay, trades);
    g_autoptr(json_t) result =
        replay_to_result(replay, look->entry, look->sha256, look->warnings, error);
    if (!result)
        return false;
    if (!is_tested_already(look))
        replay_add_result(replay, result, look->draft);

    Forward forward = forward_of(look, replay);
    g_autoptr(json_t) record = json_pack("{s:o}", "updated", run_time_now());
    json_object_update_new(record, forward_record(&forward));
    json_object_update_new(record, book_describe(replay->backtest, replay->bars));
    json_object_set(record, "changes", changes);
    add_checks(record, result);
    add_signals(look, replay, &forward, record);
    announce_drawdowns(look, &forward);

    g_autofree char *hash = draft_put_bars(look->draft, look->bars);
    json_object_set_new(look->state, "bars", json_string(hash));
    set_state(look, "tested_end", last_time(replay->bars));
    draft_put(look->draft, "trades", g_steal_pointer(&trades));
    draft_put(look->draft, "forward", json_to_bytes(record));
    look->draft->has_new_record = true;
    return true;
}

bool update_draft(const Run *run, Draft *draft, GError **error)
{
    g_auto(Look) look = {run, draft, draft->entry, record_state(draft->entry),
                         .warnings = warnings_new()};
    if (!read_bars(&look, error))
        return false;
    check_freshness(&look);
    bool is_first = !json_object_get(look.state, "tested_end");
    bool has_changed = g_strcmp0(look.sha256, json_get_string(look.state, "bars")) != 0;
    if (!is_first && !has_changed)
        return true;

    g_autoptr(Replay) before = is_first ? replay_run(run, look.entry, look.held, error) : NULL;
    if (is_first ? !before : !recall(&look, error))
        return false;
    if (before)
        start_from(&look, before);
    g_autoptr(Replay) now = has_changed ? replay_run(run, look.entry, look.bars, error) : NULL;
    return (now || !has_changed) && write_record(&look, now ?: before, error);
}
