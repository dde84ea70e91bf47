#include <string.h>

#include "base/secrets.h"
#include "cli/actions.h"
#include "cli/command.h"
#include "cli/flags.h"
#include "cli/forward_view.h"
#include "cli/output.h"
#include "jobs/schedule/lost.h"
#include "jobs/schedule/schedule.h"
#include "jobs/schedule/tick.h"
#include "jobs/schedule/webhook.h"
#include "pipeline/pipeline.h"
#include "pipeline/run/document.h"

static gboolean is_now;
static int status;

static const GOptionEntry OPTIONS[] = {
    {"now", 0, 0, G_OPTION_ARG_NONE, &is_now, "With tick: check every schedule, due or not", NULL},
    {NULL},
};

static json_t *add(GStrv words, GError **error)
{
    g_autoptr(json_t) wish = flags_read(SCHEDULE_SETTINGS, error);
    g_autoptr(json_t) terms = wish ? flags_read(SCHEDULE_TERMS, error) : NULL;
    json_object_update(wish, terms);
    json_object_set_new(wish, "data_options", flags_data_options());
    g_autoptr(Run) run = terms ? pipeline_open(words[0], RUN_READ, error) : NULL;
    return run ? schedule_add(run, wish, false, error) : NULL;
}

static json_t *edit(GStrv words, GError **error)
{
    g_autoptr(json_t) wish = flags_read(SCHEDULE_TERMS, error);
    return wish ? schedule_edit(NULL, words[0], wish, error) : NULL;
}

static void print_with_secret(const json_t *schedule)
{
    print_schedule(schedule);
    if (json_get_string(schedule, "webhook_secret"))
        output_text("\nRBI_WEBHOOK_SECRET is not set, so its webhooks are signed with this secret. "
                    "It is shown once:\n  %s\n",
                    json_get_string(schedule, "webhook_secret"));
}

static void print_added(const json_t *schedule)
{
    print_with_secret(schedule);
    output_text("\nIt is due now. rbi serve runs it, and so does: rbi schedule tick\n");
    if (json_get_string(schedule, "webhook"))
        output_text("Try its webhook with: rbi schedule test %s\n",
                    json_get_string(schedule, "id"));
}

static json_t *list(GStrv words G_GNUC_UNUSED, GError **error)
{
    g_autoptr(json_t) lost = lost_schedules_report(error);
    FOR_EACH_ITEM (report, lost)
        output_message(STYLE_WARNING,
                       "warning:", json_get_string(json_object_get(report, "error"), "message"));
    return lost ? json_pack("{s:o}", "schedules", schedules_list(NULL, error)) : NULL;
}

static void print_list(const json_t *document)
{
    const json_t *schedules = json_object_get(document, "schedules");
    if (json_array_size(schedules) > 0)
        print_schedule_table(schedules);
    else
        output_text("No schedule is running. Add one with: rbi schedule add RUN --data SPEC\n");
}

static json_t *show(GStrv words, GError **error)
{
    return schedule_read(NULL, words[0], error);
}

static void print_shown(const json_t *schedule)
{
    print_schedule(schedule);
    if (json_array_size(json_object_get(schedule, "events")) > 0)
        output_styled(STYLE_BOLD, "\nEvents, newest first\n");
    print_events(json_object_get(schedule, "events"));
}

static json_t *remove_one(GStrv words, GError **error)
{
    return schedule_remove(NULL, words[0], error) ? json_pack("{s:s}", "removed", words[0]) : NULL;
}

static void print_removed(const json_t *document)
{
    output_text(
        "Removed schedule %s. Its run keeps the forward test, and rbi show RUN prints it.\n",
        json_get_string(document, "removed"));
}

static json_t *test(GStrv words, GError **error)
{
    g_autoptr(json_t) report = webhook_test(NULL, words[0], error);
    const char *problem = json_get_string(report, "problem");
    return problem ? error_null(error, ERROR_UNAVAILABLE, "%s", problem) : g_steal_pointer(&report);
}

static void print_tested(const json_t *report)
{
    const char *service = json_get_string(report, "service");
    output_text("%s accepted a test %s.\n", service ?: json_get_string(report, "webhook"),
                service ? "message" : "event, as signed JSON");
}

static json_t *list_changed_runs(const json_t *reports)
{
    g_autoptr(json_t) ids = json_array();
    json_t *runs = json_array();
    FOR_EACH_ITEM (report, reports) {
        json_t *id = json_object_get(report, "run");
        if (!json_object_get(report, "result") || json_array_has(ids, id))
            continue;
        json_array_append(ids, id);
        g_autoptr(Run) run = run_open(json_string_value(id), RUN_READ, NULL);
        if (run)
            json_array_append_new(runs, run_document(run));
    }
    return runs;
}

static void print_outcome(const json_t *report)
{
    const char *id = json_get_string(report, "schedule");
    const char *outcome = json_get_string(report, "outcome");
    g_autoptr(json_t) schedule =
        json_object_get(report, "has_new_record") ? schedule_read(NULL, id, NULL) : NULL;
    if (schedule)
        print_schedule(schedule);
    else if (g_str_equal(outcome, "unchanged"))
        output_text("Schedule %s: the data has not changed.\n", id);
    else if (g_str_equal(outcome, "busy"))
        output_text("Schedule %s stays due: another rbi is working on it, or on its run.\n", id);
    if (json_array_size(json_object_get(report, "events")) > 0)
        output_styled(STYLE_BOLD, "New events\n");
    print_events(json_object_get(report, "events"));
    if (json_get_integer(report, "delivered"))
        output_text("Webhooks delivered: %" JSON_INTEGER_FORMAT "\n",
                    json_get_integer(report, "delivered"));
    if (schedule)
        output_text("\n");
}

/* As each ends, since a tick of many takes a while. */
static void print_report(const json_t *report)
{
    const json_t *failure = json_object_get(report, "error");
    g_autofree char *label = g_strdup_printf("schedule %s:", json_get_string(report, "schedule"));
    if (failure)
        output_message(STYLE_BAD, label, json_get_string(failure, "message"));
    if (!output_is_json())
        print_outcome(report);
    g_autofree char *problem = g_strdup_printf("a webhook waits for another try: %s",
                                               json_get_string(report, "problem") ?: "");
    if (json_get_string(report, "problem"))
        output_message(STYLE_WARNING, label, problem);
    status = status ?: (int)json_get_integer(failure, "code");
}

static json_t *tick(GStrv words G_GNUC_UNUSED, GError **error)
{
    TickFlags flags = TICK_IN_ONE_PROCESS | (is_now ? TICK_NOW : TICK_DUE);
    g_autoptr(json_t) due = tick_list(flags, error);
    json_t *reports = due ? lost_schedules_report(error) : NULL;
    if (!reports)
        return NULL;
    FOR_EACH_ITEM (report, reports)
        print_report(report);
    FOR_EACH_ITEM (listed, due) {
        json_t *report = tick_schedule(listed, flags);
        json_array_append_new(reports, report);
        print_report(report);
    }
    return json_pack("{s:o, s:o}", "runs",
                     output_is_json() ? list_changed_runs(reports) : json_array(), "schedules",
                     reports);
}

static void print_ticked(const json_t *document)
{
    if (json_array_size(json_object_get(document, "schedules")) == 0)
        output_text("No schedule is due.\n");
}

static const Action ACTIONS[] = {
    {"add", 1, 1, "RUN [--data SPEC] [--every TIME]", add, print_added},
    {"list", 0, 0, "", list, print_list},
    {"show", 1, 1, "ID", show, print_shown},
    {"edit", 1, 1, "ID [--every TIME] [--webhook URL]", edit, print_with_secret},
    {"test", 1, 1, "ID", test, print_tested},
    {"remove", 1, 1, "ID", remove_one, print_removed},
    {"tick", 0, 0, "[--now]", tick, print_ticked},
    {NULL},
};

/* A flag that is silently ignored would look like a change to the schedule. */
static bool check_flags(const char *action, GError **error)
{
    g_autoptr(json_t) wish = flags_read(SCHEDULE_SETTINGS, NULL), options = flags_data_options();
    g_autoptr(json_t) terms = flags_read(SCHEDULE_TERMS, NULL);
    bool is_for_add = !wish || json_object_size(wish) + json_object_size(options) > 0;
    bool has_terms = !terms || json_object_size(terms) > 0;
    if (!g_str_equal(action, "add") && (is_for_add || (has_terms && !g_str_equal(action, "edit"))))
        return error_set(error, ERROR_INPUT,
                         "those flags are for rbi schedule add%s\nleave them out",
                         is_for_add ? "" : " and edit");
    return !is_now || g_str_equal(action, "tick") ||
           error_set(error, ERROR_INPUT, "--now is for rbi schedule tick\nleave it out");
}

/* The error for a mistyped command quotes the word at fault, which may be the webhook's URL. */
static void mask_urls(GStrv arguments)
{
    for (; *arguments; arguments++) {
        const char *mark = strstr(*arguments, "://");
        g_autofree char *rest = mark ? g_strdup(mark + strlen("://")) : NULL;
        const char *end = rest;
        if (!rest || !strpbrk(rest, "/?@"))
            continue;
        g_utf8_validate(rest, -1, &end);
        rest[end - rest] = '\0';
        secrets_add(rest);
    }
}

static int schedule_main(GStrv arguments, GError **error)
{
    mask_urls(arguments);
    g_auto(GStrv) words = command_parse(
        arguments,
        FLAGS(flags_of(SCHEDULE_SETTINGS), flags_of(SCHEDULE_TERMS), OPTIONS, DATA_FLAGS), 1, 2,
        error);
    if (words && check_flags(words[0], error) && actions_run("schedule", ACTIONS, words, error))
        return status;
    if (*error && (*error)->domain == SCHEDULE_NOT_FOUND)
        (*error)->domain = RBI_ERROR; /* whose codes are exit statuses */
    return ERROR_INPUT;
}

const Command cmd_schedule = {
    .name = "schedule",
    .rank = 85,
    .usage = "add RUN | list | show ID | edit ID | test ID | remove ID | tick [--now]",
    .summary = "Forward-test a strategy as new bars come, and get its signals",
    .details = "A schedule calls no model, and places no orders. tick checks for new bars: call\n"
               "it from cron, unless rbi serve is running. If one schedule fails, tick still\n"
               "checks the others, and then exits with that failure's status.\n\n"
               "A Slack, Discord, Telegram or ntfy webhook gets a message. Any other gets JSON,\n"
               "signed with RBI_WEBHOOK_SECRET. test sends a test message. edit changes --every,\n"
               "--stale-after and --webhook; the value none removes either of the last two.\n\n"
               "  rbi schedule add last --data binance:BTCUSDT:1d --every 1h\n"
               "  rbi schedule tick\n",
    .main = schedule_main,
};
