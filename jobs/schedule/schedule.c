#include "jobs/schedule/schedule.h"

#include "base/message.h"
#include "base/text.h"
#include "jobs/schedule/draft.h"
#include "jobs/schedule/lost.h"
#include "pipeline/run/schedules.h"
#include "store/store.h"

G_DEFINE_QUARK(schedule_not_found, schedule_not_found)

static json_t *naming(const char *account, const char *id)
{
    g_autofree char *valid = id ? g_utf8_make_valid(id, -1) : NULL;
    return json_pack("{s:s?, s:s?}", "account", account, "id", valid);
}

static json_t *find(const char *query, const char *account, const char *id, GError **error)
{
    json_t *row = store_row(QUERY(schedules, query), naming(account, id), error);
    if (!json_is_null(row))
        return row;
    g_set_error(
        error, SCHEDULE_NOT_FOUND, ERROR_INPUT,
        "there is no schedule \"%s\"\n" MENTION("list_schedules", "rbi schedule list shows them"),
        EXCERPT(id, 40));
    return NULL;
}

json_t *schedule_find_row(const char *account, const char *id, GError **error)
{
    return find("find", account, id, error);
}

/* A tick cannot write this failure into the run. */
static void note_damage(json_t *schedule)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(Run) run = run_open(json_get_string(schedule, "run") ?: "", RUN_READ, &cause);
    if (!run)
        json_object_set_new(
            schedule, "failure",
            message_put(json_pack("{s:o}", "since", run_time_now()), cause->message));
}

json_t *schedules_list(const char *account, GError **error)
{
    json_t *schedules = store_rows(QUERY(schedules, "list"), naming(account, NULL), error);
    FOR_EACH_ITEM (schedule, schedules)
        note_damage(schedule);
    return schedules;
}

json_t *schedule_read(const char *account, const char *id, GError **error)
{
    g_autoptr(json_t) schedule = find("list", account, id, error);
    json_t *events =
        schedule ? store_rows(QUERY(schedules, "events"), naming(account, id), error) : NULL;
    json_object_set_new(schedule, "events", events);
    if (events)
        note_damage(schedule);
    return events ? g_steal_pointer(&schedule) : NULL;
}

static bool mark_removed(Run *run, const char *id, GError **error)
{
    const Schedule *entry = run_schedule(run, id);
    if (!entry)
        return true;
    g_autoptr(Draft) draft = draft_new(entry);
    draft->entry->active = false;
    set_json(&draft->entry->failure, json_null());
    set_json(&draft->entry->stale, json_null());
    return draft_commit(run, draft, error);
}

static json_t *find_lost(const char *id)
{
    g_autoptr(json_t) reports = lost_schedules_report(NULL);
    FOR_EACH_ITEM (report, reports)
        if (json_says(report, "schedule", id))
            return json_incref(report);
    return NULL;
}

/* A schedule whose run is damaged must still be removable. */
bool schedule_remove(const char *account, const char *id, GError **error)
{
    g_autoptr(GError) absence = NULL;
    g_autoptr(json_t) row = schedule_find_row(account, id, &absence)
                                ?: account ? NULL
                                           : find_lost(id);
    if (!row)
        return (g_propagate_error(error, g_steal_pointer(&absence)), false);
    g_autoptr(Run) readable = run_open(json_get_string(row, "run"), RUN_READ, NULL);
    g_autoptr(Run) run = readable ? schedule_lock_run(readable->id, error) : NULL;
    return (!readable || (run && mark_removed(run, id, error))) &&
           store_change(QUERY(schedules, "delete"), naming(account, id), error);
}

bool schedule_make_due(const char *account, const char *id, GError **error)
{
    g_autoptr(json_t) row = schedule_find_row(account, id, error);
    return row && store_change(QUERY(schedules, "make-due"), naming(account, id), error);
}
