#include "pipeline/stages/clock.h"

#include "base/file.h"
#include "base/message.h"
#include "market/dating.h"
#include "market/exchange.h"
#include "market/snapshot.h"
#include "pipeline/model/brief.h"
#include "pipeline/run/attempt.h"
#include "pipeline/run/files.h"

#define USES_ZONES "^[^#\\n]*(\\btz|astimezone|localize|ZoneInfo|timezone)"
#define QUOTED_ZONE "#.*(*SKIP)(*FAIL)|[\"']([A-Z][a-zA-Z]+/[A-Za-z/_-]+|EST|CET|EET)[\"']"
#define USES_UTC "^[^#\\n]*([\"'](UTC|utc|GMT)[\"']|\\.(utc|UTC)\\b)"
#define READS_CLOCK "^[^#\\n]*(\\.(hour|minute|time)\\b|between_time|at_time|%H)"
#define ASKS_SESSIONS "^[^#\\n]*(from rbi import (\\([^)]*|[^#\\n]*)sessions|\\brbi\\.sessions)"

/* In a spec's words, a zone counts beside a time of day. */
#define TIME_OF_DAY "\\b\\d?\\d(:\\d\\d| ?[ap]\\.?m\\b)"

static const struct {
    const char *words, *zone;
} ZONES_IN_WORDS[] = {
    {"New[ _]York|Eastern|E[SD]?T", "America/New_York"},
    {"Chicago|Central Time|C[SD]?T", "America/Chicago"},
    {"Pacific Time|P[SD]?T", "America/Los_Angeles"},
    {"London|BST", "Europe/London"},
    {"Frankfurt|CES?T", "Europe/Berlin"},
    {"Tokyo|JST", "Asia/Tokyo"},
    {"Sydney", "Australia/Sydney"},
    {"Hong Kong", "Asia/Hong_Kong"},
    {"IST", "Asia/Kolkata"},
    {"UTC|GMT", "UTC"},
};

#define SEVERAL_ZONES "more than one zone's"
#define TO_RERUN AT_TERMINAL(" to rbi rerun %s")

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_MULTILINE, 0);
}

static char *find_quoted_zone(const char *code)
{
    g_autoptr(GRegex) regex = g_regex_new(QUOTED_ZONE, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, code, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *found = g_match_info_fetch(match, 1);
        if (zone_named(found))
            return g_steal_pointer(&found);
    }
    return NULL;
}

/* To call times UTC changes nothing, unless a rule then reads the clock. */
static char *zone_in_code(const char *code)
{
    if (!matches(USES_ZONES, code))
        return NULL;
    return find_quoted_zone(code)
               ?: g_strdup(matches(USES_UTC, code) && matches(READS_CLOCK, code) ? "UTC" : NULL);
}

static char *zone_in_spec(const Run *run)
{
    g_autoptr(json_t) form = run_read_json(run, FILE_SPEC_FORM, NULL);
    const char *stated = json_get_string(form, "timezone");
    if (stated && stamp_find_zone(stated))
        return g_strdup(stamp_find_zone(stated)->name);
    g_autofree char *spec = spec_for_model(run, NULL); /* without a video's time marks */
    if (!spec || !matches(TIME_OF_DAY, spec))
        return NULL;
    const char *named = NULL;
    for (gsize row = 0; row < G_N_ELEMENTS(ZONES_IN_WORDS); row++) {
        g_autofree char *pattern = g_strdup_printf("\\b(%s)\\b", ZONES_IN_WORDS[row].words);
        if (matches(pattern, spec))
            named = named ? SEVERAL_ZONES : ZONES_IN_WORDS[row].zone;
    }
    return g_strdup(named);
}

static bool keeps_clock_of(const Bars *bars, const Zone *zone)
{
    for (gsize row = 0; row < bars->count; row += 1 + bars->count / 100)
        if (bars_local(bars, row) != bars->time[row] + zone_offset(zone, bars->time[row]))
            return false;
    return true;
}

typedef struct {
    char *in_code, *in_spec; /* zones, or NULL */
    bool asks_sessions;
} Needs;

static bool check_plan(const Run *run, const Plan *plan, const Needs *needs, GError **error)
{
    g_autoptr(Bars) bars = snapshot_load(plan->data_sha256 ?: "", error);
    if (!bars)
        return false;
    const char *named = needs->in_code ?: needs->in_spec, *own = clock_zone_name(&bars->clock);
    if (named && dating_lacks_zone(bars))
        return error_set(
            error, ERROR_INPUT,
            "the %s goes by %s time, but the times of %s have no zone\n"
            "name the zone that they are written in, such as UTC or America/New_York: " PASS(
                "timezone") TO_RERUN,
            needs->in_code ? "code" : "spec", named, plan->data, run->id);
    const Zone *meant = needs->in_spec && !needs->in_code ? zone_named(needs->in_spec) : NULL;
    if (meant && own && !keeps_clock_of(bars, meant) &&
        !json_object_get(plan->data_options, "timezone"))
        return error_set(error, ERROR_INPUT,
                         "the rules go by %s time, but the code would read the clock of %s, which "
                         "is %s\n" PASS_AS("timezone", "%s") TO_RERUN,
                         meant->name, plan->data, own, meant->name, run->id);
    return !needs->asks_sessions || exchange_surely_of(bars) ||
           error_set(error, ERROR_INPUT,
                     "the code asks for the exchange's sessions, but the dates of %s do not show "
                     "which exchange it is\n"
                     "name it, such as NYSE, XETR or 24/5: " PASS("calendar") TO_RERUN,
                     plan->data, run->id);
}

bool clock_check_run(const Run *run, GError **error)
{
    g_autoptr(GBytes) code = run_read(run, latest_file(run, FILE_CODE).path, error);
    if (!code)
        return false;
    g_autofree char *in_code = zone_in_code(bytes_text(code)), *in_spec = zone_in_spec(run);
    Needs needs = {in_code, in_spec, matches(ASKS_SESSIONS, bytes_text(code))};
    if (!in_code && !in_spec && !needs.asks_sessions)
        return true;
    gsize count = run->backtests->len;
    for (gsize number = count ? run_plan(run, count)->batch + 1 : 1; number <= count; number++)
        if (!check_plan(run, run_plan(run, number), &needs, error))
            return false;
    return true;
}
