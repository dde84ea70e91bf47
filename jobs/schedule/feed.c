#include "jobs/schedule/feed.h"

#include "jobs/schedule/events.h"
#include "jobs/schedule/period.h"
#include "market/bar_timing.h"
#include "market/data/assemble.h"
#include "market/data/growing.h"
#include "market/snapshot.h"
#include "pipeline/run/files.h"
#include "pipeline/run/plan.h"
#include "pipeline/run/schedules.h"

/* A bar that is dated in the future was a mistake, which its source must be able to take back. */
static gint64 last_credible_time(const Bars *bars)
{
    gsize count = bars_find(bars, g_get_real_time() * 1000 + NANOSECONDS_PER_DAY);
    return count > 0 ? bars->time[count - 1] : last_time(bars);
}

static bool check_not_shorter(const Feed *feed, const Schedule *entry, GError **error)
{
    return last_time(feed->bars) >= last_credible_time(feed->held) ||
           error_set(error, ERROR_INPUT,
                     "%s now ends at %s, but reached %s before\nif it is being rewritten, the next "
                     "check will have it; otherwise restore it",
                     entry->data, BAR_TIME(last_time(feed->bars)), BAR_TIME(last_time(feed->held)));
}

Bars *feed_fetch(const Schedule *entry, bool *ends_lines, Warnings *warnings, GError **error)
{
    g_autoptr(Plan) plan = scheduled_plan(entry);
    Wanted wanted = {entry->data,
                     plan->sources,
                     entry->data_options,
                     plan->settings,
                     {.is_for_backtest = true, .is_followed = true},
                     .as_first_release = plan_is_from_first_release(plan)};
    wanted.manner.ends_lines = ends_lines;
    return assemble(&wanted, NULL, warnings, error);
}

/* A last line without a line break waits, but not if it is a bar that was taken before. */
static Bars *follow(Feed *feed, Schedule *entry, GError **error)
{
    g_autoptr(Bars) bars = feed_fetch(entry, &entry->state.ends_lines, feed->warnings, error);
    if (!bars || last_time(bars) >= last_time(feed->held))
        return g_steal_pointer(&bars);
    g_autoptr(Warnings) repeated = warnings_new();
    return feed_fetch(entry, NULL, repeated, NULL) ?: g_steal_pointer(&bars);
}

/* A universe's bars come one by one, and weights from half of them would be a false signal. So a
 * new last row that lacks a member waits, until a quarter of a bar after its end. */
static void hold_back_unfinished_row(Bars *bars, const Bars *held)
{
    gsize last = bars->count - 1;
    gint64 step = bar_timing_recent_step(bars);
    bool lacks_member = false;
    for (gsize i = 0; i < universe_count(bars->universe); i++)
        lacks_member |= !universe_member(bars->universe, i)->has_ended &&
                        isnan(universe_closes(bars->universe, i)[last]);
    if (!lacks_member || last < 2 || bars->time[last] <= last_time(held) ||
        g_get_real_time() * 1000 > bars->time[last] + MIN(step + step / 4, 3 * NANOSECONDS_PER_DAY))
        return;
    Universe *whole = bars->universe;
    bars->universe = universe_copy(whole, 0, --bars->count);
    universe_free(whole);
}

static bool read_bars(Feed *feed, const Run *run, Schedule *entry, GError **error)
{
    feed->held = run_load_bars(run, entry->state.bars ?: "", error);
    Bars *fresh = feed->held ? follow(feed, entry, error) : NULL;
    if (!fresh)
        return false;
    if (fresh->universe)
        hold_back_unfinished_row(fresh, feed->held);
    /* The provider's cache is shared, and so what it noticed may not be news to this schedule. */
    warnings_remove(feed->warnings, "rewritten_bars");
    if (fresh->time[0] > last_time(feed->held))
        warnings_add(feed->warnings, "missed_bars",
                     "the data no longer reaches back to the last check, so bars may be "
                     "missing\ncheck more often, or keep more rows in the file");
    if (!(feed->bars = growing_join(feed->held, fresh, error)))
        return false;
    feed->sha256 = snapshot_hash(feed->bars);
    return check_not_shorter(feed, entry, error);
}

/* By when bars came, and not by their dates: only a feed that has stopped is stale. */
static void check_freshness(const Feed *feed, Draft *draft)
{
    Schedule *entry = draft->entry;
    gint64 now = g_get_real_time() / G_USEC_PER_SEC;
    gint64 arrived = entry->state.arrived;
    gint64 patience = json_integer_value(entry->stale_after_seconds)
                          ?: bar_timing_longest_wait(feed->bars) / NANOSECONDS_PER_SECOND;
    if (last_time(feed->bars) > last_time(feed->held)) {
        entry->state.arrived = now;
        set_json(&entry->stale, json_null());
    } else if (now - arrived > patience && !json_is_object(entry->stale)) {
        g_autofree char *key = g_strdup_printf("%" G_GINT64_FORMAT, arrived);
        g_autofree char *message =
            g_strdup_printf("no new bar has come for more than %s; the last is %s",
                            SHORT(period_format(patience)), BAR_TIME(last_time(feed->bars)));
        set_json(&entry->stale,
                 json_pack("{s:o, s:s}", "since", run_time_now(), "message", message));
        json_array_append_new(
            draft->events,
            event_new(entry, "stale", key, message,
                      json_pack("{s:o}", "last_bar", bar_time_to_json(last_time(feed->bars)))));
    }
}

bool feed_read(Feed *feed, const Run *run, Draft *draft, GError **error)
{
    feed->warnings = warnings_new();
    if (!read_bars(feed, run, draft->entry, error))
        return false;
    check_freshness(feed, draft);
    return true;
}

void feed_clear(Feed *feed)
{
    g_clear_pointer(&feed->held, bars_free);
    g_clear_pointer(&feed->bars, bars_free);
    json_decref(feed->warnings);
    g_free(feed->sha256);
}
