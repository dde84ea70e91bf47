/* Gives the bars the source's zone and size, and says when in them it trades. */
#include <string.h>

#include "base/message.h"
#include "market/bar_size.h"
#include "market/data/resample.h"
#include "market/snapshot.h"
#include "market/stamp.h"
#include "pipeline/fit/steps.h"

static bool has_only_closes(const Bars *bars)
{
    if (bars->universe)
        return universe_series(bars->universe, "Open", 0) == universe_closes(bars->universe, 0);
    return memcmp(bars->columns[COLUMN_OPEN], bars->columns[COLUMN_CLOSE],
                  bars->count * sizeof(double)) == 0;
}

/* A Strategy says for itself when it trades. But the next price after a month's close would be the
 * next month's, and no source means to wait so long. */
bool fit_wants_close(const Needs *needs, const Plan *plan)
{
    if (!json_object_get(needs->form, "entry") || json_object_get(plan->settings, "trade_on_close"))
        return false;
    if (json_object_get(plan->sources, "universe") && json_get_flag(needs->form, "trade_on_close"))
        return true;
    g_autoptr(Bars) bars = snapshot_load(plan->data_sha256, NULL);
    return bars && bar_size_of(bars) >= SIZE_OF_WEEK && has_only_closes(bars);
}

static void note_fills(const Fitting *fitting)
{
    const Plan *plan = fitting->plan;
    if (json_get_flag(plan->settings, "trade_on_close") &&
        !json_object_get(json_object_get(plan->request, "settings"), "trade_on_close"))
        fit_choose(fitting, "fills", "at the close of the signal's bar, %s",
                   json_get_flag(fitting->needs->form, "trade_on_close")
                       ? fit_basis(fitting, "trade_on_close")
                       : "since the data's next price is a whole bar later");
}

/* Times that have no zone stay as they are: only the user knows in which they were written. */
static void fit_zone(Fitting *fitting)
{
    Plan *plan = fitting->plan;
    Clock *clock = &fitting->bars->clock;
    const Zone *zone = stamp_find_zone(json_get_string(fitting->needs->form, "timezone") ?: "");
    if (!zone || !clock_zone_name(clock) || json_object_get(plan->data_options, "timezone"))
        return;
    fit_choose(fitting, "timezone", "%s, %s", zone->name, fit_basis(fitting, "timezone"));
    if (zone == clock->zone)
        return;
    clock->zone = zone;
    clock->is_written &= zone != ZONE_UTC;
    json_object_set_new(plan->data_options, "timezone", json_string(zone->name));
    fitting->has_changed = true;
}

static void depart(const Fitting *fitting, const char *wanted, const char *own)
{
    g_autofree char *phrase = g_strdup_printf("on %s bars", own);
    fit_depart(fitting, "other_bars", phrase, "The %s's bars are %s, and these are %s.",
               fitting->needs->who, wanted, own);
}

static bool refuse(const Fitting *fitting, const char *wanted, gint64 own, GError **error)
{
    const Needs *needs = fitting->needs;
    return error_set(error, ERROR_INPUT,
                     "the %s's bars are %s, and %s has %s ones\n"
                     "give bars of that size, or shorter ones that make it up: " PASS("%s") TO_GO_ON
                     "; or, to test the rules on these as they are, " PASS_AS("bar", "%s"),
                     needs->who, wanted, fitting->plan->data, SHORT(bar_size_describe(own)),
                     fitting->bars->universe ? "universe" : "data", GO_ON(needs),
                     SHORT(bar_size_format(own)));
}

/* A spec without a "bar" may still say it in words, such as "on the 15 minute chart". */
static bool check_timeframe(const Fitting *fitting, gint64 own, GError **error)
{
    const char *timeframe = json_get_string(fitting->needs->form, "timeframe") ?: "";
    g_auto(GStrv) words = g_regex_split_simple("(?<![0-9]) |[,;(]", EXCERPT(timeframe, 200), 0, 0);
    gint64 meant = 0;
    for (char **word = words; *word && !meant; word++)
        meant = strlen(*word) > 1 ? bar_size_parse(*word) : 0;
    if (!meant || meant == own)
        return true;
    if (meant < SIZE_OF_DAY && own >= SIZE_OF_DAY &&
        !json_object_get(fitting->plan->sources, "bar"))
        return refuse(fitting, SHORT(bar_size_describe(meant)), own, error);
    depart(fitting, SHORT(bar_size_describe(meant)), SHORT(bar_size_describe(own)));
    return true;
}

bool fit_bars(Fitting *fitting, GError **error)
{
    fit_zone(fitting);
    note_fills(fitting);
    Plan *plan = fitting->plan;
    const json_t *stated = json_object_get(fitting->needs->form, "bar");
    gint64 size = needs_bar(fitting->needs), own = bar_size_of(fitting->bars);
    if (!stated || json_is_null(stated) || (json_is_string(stated) && !json_string_length(stated)))
        return check_timeframe(fitting, own, error);
    g_autofree char *written = json_dumps(stated, JSON_ENCODE_ANY);
    g_autofree char *wanted = size ? bar_size_describe(size) : text_excerpt(written, 40);
    if (json_object_get(plan->sources, "bar")) {
        if (size != own)
            depart(fitting, wanted, SHORT(bar_size_describe(own)));
        return true;
    }
    if (!size)
        return error_set(error, ERROR_INPUT,
                         "the %s's bars are %s, which is no size that rbi can make\n"
                         "choose one, such as 15m, 1d, 1w or 1mo: " PASS("bar") TO_GO_ON,
                         fitting->needs->who, wanted, GO_ON(fitting->needs));
    if (!resample_can(own, size))
        return refuse(fitting, wanted, own, error);
    if (size == own)
        fit_choose(fitting, "bars", "%s, %s", wanted, fit_basis(fitting, "bar"));
    else
        fit_choose(fitting, "bars", "%s, %s, resampled from %s ones", wanted,
                   fit_basis(fitting, "bar"), SHORT(bar_size_describe(own)));
    plan->sources = plan->sources ?: json_object();
    json_object_set_new(plan->sources, "bar", json_string(SHORT(bar_size_format(size))));
    fitting->has_changed |= size != own;
    return resample(&fitting->bars, size, plan->data, plan->warnings, error);
}
