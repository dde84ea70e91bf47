#include "web/api/routes.h"
#include "web/api/handlers.h"

#include <string.h>

#include "base/text.h"
#include "web/api/inputs.h"
#include "web/http/problem.h"

#define API "/api/v1"
#define RUN API "/runs/{run}"

#define CHANGES (SLOW | TURN)
#define QUEUES (SLOW | TURN | KEYED)

/* The first that matches is taken. A route needs a credential unless it is OPEN. */
static const Route ROUTES[] = {
    {"GET", "/healthz", show_health, OPEN | PROBE, {NULL}},
    {"GET", "/metrics", show_metrics, 0, {NULL}},
    {"GET", API "/openapi.json", show_openapi, 0, {NULL}},

    {"POST", API "/session", sign_in, TAKES_LINK, {NULL}},
    {"GET", API "/session", show_session, 0, {NULL}},
    {"DELETE", API "/session", sign_out, 0, {NULL}},
    {"DELETE", API "/sessions", sign_out_everywhere, 0, {NULL}},
    {"GET", API "/account", show_account, 0, {NULL}},
    {"DELETE", API "/account", delete_account, SLOW, {CONFIRM_FIELDS}},
    {"GET", API "/account/activity", list_activity, 0, {PAGE_FIELDS}},

    {"GET", API "/data", list_data, SLOW, {NULL}},
    {"PUT",
     API "/data/{name}",
     put_data,
     CHANGES | TAKES_FILE,
     {BARS_SETTINGS, CSV_SETTINGS, SETTINGS_OF_DATA}},
    {"DELETE", API "/data/{name}", delete_data, CHANGES, {NULL}},

    {"GET", API "/runs", list_runs, 0, {LIST_SETTINGS, PAGE_FIELDS}},
    {"POST",
     API "/runs",
     submit,
     QUEUES | TAKES_FORM,
     {SOURCE_FIELDS, LANGUAGE_SETTINGS, REQUEST_SETTINGS, SETTINGS, APPROVE_SETTINGS,
      REPAIR_SETTINGS}},
    {"GET", RUN, show_run, 0, {NULL}},
    {"DELETE", RUN, delete_run, CHANGES, {NULL}},
    {"GET", RUN "/events", watch_run, SLOW, {STREAM_FIELDS}},
    {"GET", RUN "/review", show_review, SLOW, {NULL}},
    {"POST", RUN "/approve", approve_run, QUEUES, {DECISION_FIELDS}},
    {"POST", RUN "/reject", reject_run, CHANGES, {DECISION_FIELDS}},
    {"POST", RUN "/cancel", cancel_run, CHANGES, {NULL}},
    {"POST", RUN "/resume", resume_run, QUEUES, {NULL}},
    {"POST", RUN "/rerun", rerun_run, QUEUES, {REQUEST_SETTINGS, SETTINGS}},
    {"POST",
     RUN "/revise",
     revise_run,
     QUEUES,
     {REVISION_FIELDS, REQUEST_SETTINGS, SETTINGS, APPROVE_SETTINGS, REPAIR_SETTINGS}},
    {"POST", RUN "/sweep", sweep_run, QUEUES, {SWEEP_FIELDS}},
    {"GET", RUN "/sweeps", list_sweeps, SLOW, {NULL}},
    {"GET", RUN "/equity", show_equity, SLOW, {RESULT_FIELDS, EQUITY_FIELDS}},
    {"GET", RUN "/report", show_report, SLOW, {RESULT_FIELDS}},
    {"GET", RUN "/export", export_run, SLOW, {RESULT_FIELDS, EXPORT_FIELDS}},

    {"POST", RUN "/schedules", add_schedule, CHANGES, {SCHEDULE_SETTINGS}},
    {"GET", API "/schedules", list_schedules, SLOW, {NULL}},
    {"GET", API "/schedules/{schedule}", show_schedule, SLOW, {NULL}},
    {"DELETE", API "/schedules/{schedule}", remove_schedule, CHANGES, {NULL}},
    {"POST", API "/schedules/{schedule}/check", check_schedule, SLOW, {NULL}},

    /* The page is the same for all, and asks the API for what it shows. */
    {"GET", "/", show_page, PAGE, {NULL}},
    {"GET", "/new", show_page, PAGE, {NULL}},
    {"GET", "/runs", show_page, PAGE, {NULL}},
    {"GET", "/runs/{id}", show_page, PAGE, {NULL}},
    {"GET", "/schedules", show_page, PAGE, {NULL}},
    {"GET", "/compare", show_page, PAGE, {NULL}},
    {"GET", "/data", show_page, PAGE, {NULL}},
    {"GET", "/account", show_page, PAGE, {NULL}},
    {"GET", "/sign-in", show_sign_in, OPEN, {NULL}},
    {"GET", "/ui/{file}", show_asset, OPEN, {NULL}}, /* which guards all but the sign-in page's */
};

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
    for (gsize i = 0; i < G_N_ELEMENTS(ROUTES); i++)
        if (g_str_equal(ROUTES[i].method, method) && matches(ROUTES[i].pattern, path, subject))
            return &ROUTES[i];
    return NULL;
}

char *route_list_methods(const char *path)
{
    GString *methods = g_string_new(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(ROUTES); i++)
        if (matches(ROUTES[i].pattern, path, NULL))
            g_string_append_printf(methods, "%s%s", methods->len ? ", " : "", ROUTES[i].method);
    return g_string_free(methods, FALSE);
}

bool route_refuse(const char *path, GError **error)
{
    g_autofree char *methods = route_list_methods(path), *shown = text_excerpt(path, 100);
    if (*methods)
        return problem_set(error, PROBLEM_METHOD, "%s does not take this method\nuse one of: %s",
                           shown, methods);
    return problem_set(error, PROBLEM_NOT_FOUND,
                       "there is nothing at %s\n" API "/openapi.json lists the routes", shown);
}
