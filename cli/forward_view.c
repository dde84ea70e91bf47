#include "cli/forward_view.h"

#include <math.h>
#include <string.h>

#include "cli/figures.h"
#include "cli/output.h"
#include "market/dating.h"

#define LABEL "  %-10s "
#define COLUMNS "  %-15s %12s %14s   %s\n"
#define TABLE "%-8s  %-8s  %-5s  %-16s  %-7s  %6s %9s%1s %-7s  %-8s  %s\n"
#define SIGNALS_SHOWN 5
#define CHANGES_SHOWN 4
#define HOLDINGS_SHOWN 12

typedef struct {
    char text[24];
} When;

/* To the minute, and a midnight as its date alone. A bar's time is on the clock of its `forward`.
 */
static When when(const json_t *forward, const json_t *object, const char *key)
{
    When result;
    g_snprintf(result.text, sizeof result.text, "%.16s",
               ON_CLOCK(forward, json_get_string(object, key)));
    g_strdelimit(result.text, "T", ' ');
    if (g_str_has_suffix(result.text, " 00:00"))
        result.text[strlen(result.text) - strlen(" 00:00")] = '\0';
    return result;
}

static void print_row(const json_t *forward, const char *label, const char *key, FigureKind kind,
                      const char *held)
{
    const json_t *metrics = json_object_get(forward, "metrics");
    const json_t *range = json_object_get(json_object_get(forward, "expected"), key);
    g_autofree char *expected =
        range ? g_strdup_printf("%s to %s", figure(kind, json_get_number(range, "low")).text,
                                figure(kind, json_get_number(range, "high")).text)
              : NULL;
    g_autofree char *line = g_strdup_printf(
        COLUMNS, label, figure(kind, json_get_number(metrics, key)).text,
        held ? figure(kind, json_get_number(metrics, held)).text : "", expected ?: "");
    output_text("%s\n", g_strchomp(line));
}

static bool is_portfolio(const json_t *forward)
{
    return json_get_flag(json_object_get(forward, "position"), "is_portfolio");
}

static void print_performance(const json_t *forward)
{
    const char *standing = json_get_string(forward, "standing") ?: "";
    output_styled(g_str_equal(standing, "below") ? STYLE_BAD : STYLE_BOLD, "%s\n\n",
                  json_get_string(forward, "summary"));
    if (json_get_integer(forward, "bars") == 0)
        return;
    output_styled(STYLE_BOLD, COLUMNS, "", "Forward",
                  is_portfolio(forward) ? "Benchmark" : "Buy and hold", "Expected, 9 times in 10");
    print_row(forward, "Return", "return_pct", FIGURE_CHANGE, "buy_hold_return_pct");
    print_row(forward, "Max drawdown", "max_drawdown_pct", FIGURE_PERCENT, NULL);
    print_row(forward, "Trades closed", "trades", FIGURE_COUNT, NULL);
    print_row(forward, "Win rate", "win_rate_pct", FIGURE_PERCENT, NULL);
    output_text("\n");
}

static void print_rest(gsize shown, json_int_t count)
{
    if (count > (json_int_t)shown)
        output_text(LABEL "and %s more\n", "",
                    figure(FIGURE_COUNT, (double)count - (double)shown).text);
}

static void print_portfolio(const json_t *forward)
{
    const json_t *position = json_object_get(forward, "position");
    const json_t *trades = json_object_get(position, "trades");
    json_int_t count = json_get_integer(position, "trade_count");
    gsize shown = MIN(json_array_size(trades), HOLDINGS_SHOWN);
    if (count == 0)
        output_text(LABEL "flat\n", "Position");
    else
        output_text(LABEL "%s holding%s, %s net, with an open profit of %s\n", "Position",
                    figure(FIGURE_COUNT, (double)count).text, count == 1 ? "" : "s",
                    figure(FIGURE_PERCENT, 100 * json_get_number(position, "size")).text,
                    figure(FIGURE_DECIMAL, json_get_number(position, "profit")).text);
    for (gsize i = 0; i < shown; i++) {
        const json_t *trade = json_array_get(trades, i);
        output_text(LABEL "%-12s %8s since %s, at %.6g now\n", "",
                    EXCERPT(json_get_string(trade, "symbol") ?: "", 40),
                    figure(FIGURE_PERCENT, 100 * json_get_number(trade, "weight")).text,
                    when(forward, trade, "entry_time").text, json_get_number(trade, "price"));
    }
    print_rest(shown, count);
    const char *zone = json_get_string(forward, "timezone");
    output_text(LABEL "%s%s%s\n", "Last bar", when(forward, forward, "end").text, zone ? " " : "",
                zone ?: "");
}

static void print_position(const json_t *forward)
{
    const json_t *position = json_object_get(forward, "position");
    const json_t *first = json_array_get(json_object_get(position, "trades"), 0);
    const char *zone = json_get_string(forward, "timezone");
    output_text(LABEL "%s", "Position", json_get_string(position, "side"));
    if (first)
        output_text(" %.10g since %s, with an open profit of %s",
                    fabs(json_get_number(position, "size")),
                    when(forward, first, "entry_time").text,
                    figure(FIGURE_DECIMAL, json_get_number(position, "profit")).text);
    output_text("\n" LABEL "%s%s%s, closed at %.10g\n", "Last bar",
                when(forward, forward, "end").text, zone ? " " : "", zone ?: "",
                json_get_number(position, "price"));
}

static void print_pending(const json_t *forward)
{
    const json_t *orders = json_object_get(forward, "pending_orders");
    gsize shown = MIN(json_array_size(orders), is_portfolio(forward) ? HOLDINGS_SHOWN : G_MAXSIZE);
    for (gsize i = 0; i < MAX(shown, 1); i++)
        output_text(LABEL "%s\n", i ? "" : "Pending",
                    json_get_string(json_array_get(orders, i), "summary") ?: "no orders");
    print_rest(shown, json_get_integer(forward, "pending_order_count"));
}

static void print_newest(const json_t *forward, const json_t *list, gsize most, const char *label,
                         const char *time, const char *text)
{
    gsize count = json_array_size(list), first = count - MIN(count, most);
    for (gsize i = first; i < count; i++)
        output_text(LABEL "%s  %s\n", i == first ? label : "",
                    when(forward, json_array_get(list, i), time).text,
                    json_get_string(json_array_get(list, i), text));
}

static void print_terms(const json_t *schedule)
{
    output_text(LABEL "%s, ", "Schedule", json_get_string(schedule, "id"));
    if (json_get_flag(schedule, "active"))
        output_text("every %s", json_get_string(schedule, "every"));
    else
        output_text("not running");
    output_text("; code %.12s, set up as in result %" JSON_INTEGER_FORMAT "\n",
                json_get_string(schedule, "code_sha256"), json_get_integer(schedule, "based_on"));
    if (json_get_integer(schedule, "results"))
        output_text(LABEL "%s, the latest numbered %" JSON_INTEGER_FORMAT "\n", "Results",
                    figure(FIGURE_COUNT, json_get_number(schedule, "results")).text,
                    json_get_integer(schedule, "last_result"));
    if (json_get_string(schedule, "checked"))
        output_text(LABEL "%s UTC, and next at %s\n", "Checked",
                    when(NULL, schedule, "checked").text, when(NULL, schedule, "due").text);
    if (json_get_string(schedule, "webhook"))
        output_text(LABEL "%s\n", "Webhook", json_get_string(schedule, "webhook"));
}

static void print_trouble(const json_t *schedule, const char *key, const char *label)
{
    const json_t *trouble = json_object_get(schedule, key);
    g_auto(GStrv) lines = g_strsplit(json_get_string(trouble, "message") ?: "", "\n", -1);
    for (char **line = lines; *line; line++)
        if (line == lines)
            output_styled(STYLE_BAD, LABEL "since %s: %s\n", label,
                          when(NULL, trouble, "since").text, *line);
        else
            output_text(LABEL "%s\n", "", *line);
}

void print_schedule(const json_t *schedule)
{
    const json_t *forward = json_object_get(schedule, "forward");
    output_styled(STYLE_BOLD, "Forward test of %s on %s\n", json_get_string(schedule, "strategy"),
                  json_get_string(schedule, "data"));
    if (json_is_object(forward)) {
        print_performance(forward);
        (is_portfolio(forward) ? print_portfolio : print_position)(forward);
        print_pending(forward);
        print_newest(forward, json_object_get(forward, "signals"), SIGNALS_SHOWN, "Signals", "time",
                     "summary");
        print_newest(NULL, json_object_get(forward, "changes"), CHANGES_SHOWN, "Changes", "noticed",
                     "message");
    } else {
        output_text("It starts with the first check for new bars.\n\n");
    }
    print_terms(schedule);
    print_trouble(schedule, "failure", "Failing");
    print_trouble(schedule, "stale", "Stale");
    output_warnings(json_object_get(schedule, "warnings"));
    output_warnings(json_object_get(forward, "warnings"));
}

static bool has_failed_check(const json_t *forward)
{
    FOR_EACH_MEMBER (name, outcome, json_object_get(forward, "checks"))
        if (g_strcmp0(json_string_value(outcome), "fail") == 0)
            return true;
    return false;
}

static const char *state_of(const json_t *schedule)
{
    if (json_is_object(json_object_get(schedule, "failure")))
        return "failing";
    if (has_failed_check(json_object_get(schedule, "forward")))
        return "invalid";
    if (json_is_object(json_object_get(schedule, "stale")))
        return "stale";
    if (json_get_integer(schedule, "undelivered"))
        return "unsent";
    return json_get_string(schedule, "checked") ? "ok" : "new";
}

static Figure describe_holding(const json_t *forward)
{
    const json_t *position = json_object_get(forward, "position");
    Figure words = figure(FIGURE_COUNT, json_get_number(position, "trade_count"));
    if (!is_portfolio(forward) || json_says(position, "side", "flat"))
        g_strlcpy(words.text, json_get_string(position, "side") ?: "-", sizeof words.text);
    return words;
}

void print_schedule_table(const json_t *schedules)
{
    output_styled(STYLE_BOLD, TABLE, "Schedule", "Run", "Every", "Next (UTC)", "State", "Bars",
                  "Forward", "", "Range", "Position", "Data");
    bool has_note = false;
    FOR_EACH_ITEM (schedule, schedules) {
        const json_t *forward = json_object_get(schedule, "forward");
        bool has_range = json_is_object(json_object_get(forward, "expected"));
        double change = json_get_number(json_object_get(forward, "metrics"), "return_pct");
        bool is_weak = json_get_integer(forward, "backfilled_bars") ||
                       json_get_integer(forward, "unwatched_bars");
        has_note |= is_weak;
        output_text(TABLE, json_get_string(schedule, "id"), json_get_string(schedule, "run"),
                    json_get_string(schedule, "every"), when(NULL, schedule, "due").text,
                    state_of(schedule), figure(FIGURE_COUNT, json_get_number(forward, "bars")).text,
                    figure(FIGURE_CHANGE, change).text, is_weak ? "*" : "",
                    has_range ? json_get_string(forward, "standing") : "-",
                    describe_holding(forward).text, json_get_string(schedule, "data"));
    }
    if (has_note)
        output_styled(STYLE_DIM, "\n* Some of its bars could have been seen beforehand: "
                                 "rbi schedule show ID\n");
}

void print_events(const json_t *events)
{
    FOR_EACH_ITEM (event, events) {
        const char *delivery = json_get_string(event, "delivery") ?: "none";
        output_text(LABEL "%s", json_get_string(event, "type"), json_get_string(event, "summary"));
        if (!g_str_equal(delivery, "none"))
            output_styled(STYLE_DIM, " (%s%s%s)", delivery,
                          json_get_string(event, "problem") ? ": " : "",
                          json_get_string(event, "problem") ?: "");
        output_text("\n");
    }
}
