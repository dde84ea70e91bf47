#include "web/api/routes.h"
#include "web/api/handlers.h"

#include <string.h>

#include "base/text.h"
#include "web/api/inputs.h"
#include "web/api/openapi.h"

#define API "/api/v1"
#define RUN API "/runs/{run}"

#define CHANGES (SLOW | TURN)
#define QUEUES (SLOW | TURN | KEYED)

static bool show_openapi(Request *request, GError **error G_GNUC_UNUSED)
{
    return reply_text(request, MHD_HTTP_OK, TYPE_JSON, g_strdup(routes_openapi()));
}

// clang-format off
#define ANSWER(code, ...) .answer = {.status = (code), __VA_ARGS__}
#define DONE ANSWER(204, NULL, "Done.")
#define ACCEPTED ANSWER(202, "Run", "Accepted. The work is in the queue, which survives a crash.")

/* The first that matches is taken. A route needs a credential unless it is OPEN. */
static const Route ROUTES[] = {
    {"GET", "/healthz", show_health, OPEN | PROBE, {NULL},
     "health", "Whether the server can use its store", ANSWER(200, "health", "It can.")},
    {"GET", "/metrics", show_metrics, 0, {NULL},
     "metrics", "Prometheus metrics, for the account `local` only",
     ANSWER(200, NULL, "The text format.", "text/plain")},
    {"GET", API "/openapi.json", show_openapi, 0, {NULL},
     "describe", "This file", ANSWER(200, "object", "The API.")},

    {"GET", API "/whoami", show_caller, TAKES_LINK, {NULL},
     "whoami", "The account that a token or a sign-in link is for",
     ANSWER(200, "caller", "The account. A link is not used up.")},
    {"POST", API "/session", sign_in, TAKES_LINK, {NULL},
     "signIn", "Start a browser session", ANSWER(201, "Session", "The session's cookie is set."),
     "Send a token as the bearer credential. A sign-in link is /sign-in#token=TOKEN, whose token "
     "signs in once."},
    {"GET", API "/session", show_session, OF_SESSION, {NULL},
     "showSession", "The session and its CSRF token", ANSWER(200, "Session", "The session.")},
    {"DELETE", API "/session", sign_out, OF_SESSION, {NULL},
     "signOut", "End this session", DONE},
    {"DELETE", API "/sessions", sign_out_everywhere, 0, {NULL},
     "signOutEverywhere", "End all of the account's sessions", DONE},
    {"GET", API "/account", show_account, 0, {NULL},
     "showAccount", "The account's limits, and its use of them",
     ANSWER(200, "Account", "The account.")},
    {"DELETE", API "/account", delete_account, SLOW, {CONFIRM_FIELDS},
     "deleteAccount", "Delete the account, with its runs, data and tokens", DONE},
    {"GET", API "/account/activity", list_activity, 0, {PAGE_FIELDS},
     "listActivity", "Sign-ins and decisions, newest first",
     ANSWER(200, "activity_page", "A page.")},

    {"GET", API "/data", list_data, SLOW, {NULL},
     "listData", "The account's data, and the samples", ANSWER(200, "data_list", "All of it.")},
    {"PUT", API "/data/{name}", put_data, CHANGES | TAKES_FILE,
     {BARS_SETTINGS, CSV_SETTINGS, SETTINGS_OF_DATA},
     "putData", "Upload a file of bars or of rates, or replace one",
     ANSWER(200, "Data", "It is stored."),
     "The body is the file: CSV, a workbook, JSON or Parquet, packed or not. Its first bytes "
     "tell which. The query takes the flags of `rbi data add`, without their dashes. "
     "The name keeps its market and costs, which are spelt as in a run."},
    {"DELETE", API "/data/{name}", delete_data, CHANGES, {NULL},
     "deleteData", "Delete uploaded or fetched data", DONE,
     "Runs keep the bars that they were tested on."},

    {"GET", API "/runs", list_runs, 0, {LIST_SETTINGS, PAGE_FIELDS},
     "listRuns", "A page of the account's runs", ANSWER(200, "run_page", "A page.")},
    {"POST", API "/runs", submit, QUEUES | TAKES_FORM,
     {SOURCE_FIELDS, LANGUAGE_SETTINGS, REQUEST_SETTINGS, SETTINGS, APPROVE_SETTINGS,
      REPAIR_SETTINGS},
     "submit", "Start a run", ACCEPTED,
     "Give exactly one of text, url, youtube, pdf_url and code, unless a file is uploaded. JSON may "
     "be up to 1 MiB. A file may be up to the account's upload_bytes."},
    {"GET", RUN, show_run, 0, {NULL},
     "showRun", "A run", ANSWER(200, "Run", "The run.")},
    {"DELETE", RUN, delete_run, CHANGES, {NULL},
     "deleteRun", "Delete a run, stopping it first", DONE},
    {"GET", RUN "/events", watch_run, SLOW | STREAM, {STREAM_FIELDS},
     "watchRun", "The run's stages and the model's reasoning, live",
     ANSWER(200, "Event", "Server-sent events: the history, then news, until `end`.",
            TYPE_EVENTS)},
    {"GET", RUN "/review", show_review, SLOW, {RESULT_FIELDS},
     "reviewRun", "What to read before approving",
     ANSWER(200, "Review", "The latest code, or a result's, whatever the run's status."),
     "Answers 409 until the safety check has seen some code."},
    {"POST", RUN "/approve", approve_run, QUEUES, {DECISION_FIELDS},
     "approveRun", "Approve exactly this code, and run it", ACCEPTED,
     "Answers 409 with `stale_code` for any other code. Approving it twice changes nothing."},
    {"POST", RUN "/reject", reject_run, CHANGES, {DECISION_FIELDS},
     "rejectRun", "Decline this code",
     ANSWER(200, "Run", "The run, now rejected. It can still be approved or revised.")},
    {"POST", RUN "/cancel", cancel_run, CHANGES, {NULL},
     "cancelRun", "Stop a queued or running run", ANSWER(200, "Run", "The run, stopped.")},
    {"POST", RUN "/resume", resume_run, QUEUES, {REQUEST_SETTINGS, SETTINGS, UNSET_FIELDS},
     "resumeRun", "Go on with a run or a sweep that failed or was cancelled", ACCEPTED,
     "Until the run has a result, the fields correct its data and settings."},
    {"POST", RUN "/rerun", rerun_run, QUEUES,
     {BASIS_SETTINGS, REQUEST_SETTINGS, SETTINGS, UNSET_FIELDS},
     "rerunRun", "Test the same code again, and add the results", ACCEPTED},
    {"POST", RUN "/revise", revise_run, QUEUES,
     {REVISION_FIELDS, BASIS_SETTINGS, REQUEST_SETTINGS, SETTINGS, UNSET_FIELDS, APPROVE_SETTINGS,
      REPAIR_SETTINGS},
     "reviseRun", "Change the strategy, in words or by an edit, as a new linked run", ACCEPTED},
    {"POST", RUN "/sweep", sweep_run, QUEUES, {SWEEP_FIELDS, BASIS_SETTINGS, SOURCE_SETTINGS},
     "sweepRun", "Optimise parameters in sample, and judge them out of sample", ACCEPTED,
     "The run must be done, unless `result` is given. The chosen combination is added as a result. Other data gets a result first."},
    {"GET", RUN "/sweeps", list_sweeps, SLOW, {NULL},
     "listSweeps", "The run's sweeps, oldest first", ANSWER(200, "sweep_list", "All of them.")},
    {"GET", RUN "/equity", show_equity, SLOW, {RESULT_FIELDS, EQUITY_FIELDS},
     "showEquity", "A result's equity curve, for a chart", ANSWER(200, "Equity", "The curve.")},
    {"GET", RUN "/report", show_report, SLOW, {RESULT_FIELDS, REPORT_FIELDS},
     "showReport", "The report, as a page of its own",
     ANSWER(200, NULL, "One file that loads nothing. It cannot be framed.", "text/html")},
    {"GET", RUN "/export", export_run, SLOW, {RESULT_FIELDS, EXPORT_FIELDS},
     "exportRun", "A result as a file",
     ANSWER(200, NULL, "An attachment.", "text/csv text/x-python")},

    {"POST", RUN "/schedules", add_schedule, CHANGES, {SCHEDULE_SETTINGS, SCHEDULE_TERMS},
     "addSchedule", "Run the approved code again whenever its data changes",
     ANSWER(201, "Schedule",
            "The schedule. With a signed webhook it has `webhook_secret`, which is never shown again."),
     "It is due at once. The account's limit is `schedules`. The same code, data, parameters and settings cannot be scheduled twice, and once removed they continue with their record. Code that is not approved answers 409."},
    {"GET", API "/schedules", list_schedules, SLOW, {NULL},
     "listSchedules", "The account's schedules, oldest first",
     ANSWER(200, "schedule_list",
            "All of them, without `events`, and without each record's `curve`, `trades` and "
            "`signals`.")},
    {"GET", API "/schedules/{schedule}", show_schedule, SLOW, {NULL},
     "showSchedule", "A schedule, with its forward test and its events",
     ANSWER(200, "Schedule", "The schedule.")},
    {"DELETE", API "/schedules/{schedule}", remove_schedule, CHANGES, {NULL},
     "removeSchedule", "Stop a schedule", DONE,
     "The run keeps the forward test. Events that still wait are dropped."},
    {"POST", API "/schedules/{schedule}/edit", edit_schedule, CHANGES, {SCHEDULE_TERMS},
     "editSchedule", "Change how often a schedule looks, and whom it tells",
     ANSWER(200, "Schedule", "The schedule. A new signed webhook gets a new `webhook_secret`."),
     "What is not given stays, and so do the forward test and the events. Those that wait go to the new webhook. `none` takes a webhook or a `stale_after` away."},
    {"POST", API "/schedules/{schedule}/check", check_schedule, SLOW, {NULL},
     "checkSchedule", "Make a schedule due now",
     ANSWER(202, "Schedule", "The schedule, before the check."),
     "The check is done when `due` is in the future again. Within 10 seconds of the last check, a "
     "schedule on a provider answers 429."},
    {"POST", API "/schedules/{schedule}/test", test_schedule, CHANGES, {NULL},
     "testSchedule", "Send a test event to a schedule's webhook",
     ANSWER(200, "webhook_test", "What the receiver made of it."),
     "It is tried once, and is not kept among the events. Without a webhook it answers 400."},

    /* The page is the same for all, and asks the API for what it shows. */
    {"GET", "/", show_page, .traits = PAGE},
    {"GET", "/new", show_page, .traits = PAGE},
    {"GET", "/runs", show_page, .traits = PAGE},
    {"GET", "/runs/{id}", show_page, .traits = PAGE},
    {"GET", "/runs/{id}/edit", show_page, .traits = PAGE},
    {"GET", "/schedules", show_page, .traits = PAGE},
    {"GET", "/compare", show_page, .traits = PAGE},
    {"GET", "/data", show_page, .traits = PAGE},
    {"GET", "/account", show_page, .traits = PAGE},
    {"GET", "/sign-in", show_sign_in, .traits = OPEN},
    {"GET", "/ui/{file}", show_asset, .traits = OPEN}, /* which guards all but the sign-in page's */
    {NULL},
};
// clang-format on

static bool matches(const char *pattern, const char *path, char **subject)
{
    gsize start = strcspn(pattern, "{");
    if (!pattern[start])
        return g_str_equal(pattern, path);
    if (strncmp(pattern, path, start) != 0)
        return false;
    gsize length = strcspn(path + start, "/");
    if (length == 0 || !g_str_equal(strchr(pattern, '}') + 1, path + start + length))
        return false;
    if (subject)
        *subject = g_strndup(path + start, length);
    return true;
}

const Route *route_find(const char *method, const char *path, char **subject)
{
    for (const Route *route = ROUTES; route->method; route++)
        if (g_str_equal(route->method, method) && matches(route->pattern, path, subject))
            return route;
    return NULL;
}

const Route *route_named(const char *id)
{
    for (const Route *route = ROUTES; route->method; route++)
        if (g_strcmp0(route->id, id) == 0)
            return route;
    return NULL;
}

char *route_list_methods(const char *path)
{
    GString *methods = g_string_new(NULL);
    for (const Route *route = ROUTES; route->method; route++)
        if (matches(route->pattern, path, NULL))
            g_string_append_printf(methods, "%s%s", methods->len ? ", " : "", route->method);
    return g_string_free(methods, FALSE);
}

bool route_refuse(const char *path, GError **error)
{
    g_autofree char *methods = route_list_methods(path);
    if (*methods)
        return problem_set(error, PROBLEM_METHOD, "%s does not take this method\nuse one of: %s",
                           EXCERPT(path, 100), methods);
    return problem_set(error, PROBLEM_NOT_FOUND,
                       "there is nothing at %s\n" API "/openapi.json lists the routes",
                       EXCERPT(path, 100));
}

static void *describe_routes(void *routes)
{
    return openapi_text(routes);
}

const char *routes_openapi(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, describe_routes, (void *)ROUTES);
}
