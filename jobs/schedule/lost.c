#include "jobs/schedule/lost.h"

#include "base/message.h"
#include "pipeline/run/run.h"
#include "store/store.h"

static bool report_of_run(const Run *run, json_t *reports, GError **error)
{
    FOR_EACH_POINTER (const Schedule, entry, run->schedules) {
        g_autoptr(json_t) row =
            store_row(QUERY(schedules, "find"), json_pack("{s:s?}", "id", entry->id), error);
        if (!row)
            return false;
        if (!entry->active || !json_is_null(row))
            continue;
        g_autofree char *message = g_strdup_printf(
            "schedule %s of run %s is not running, since rbi.db lacks it, with its times and its "
            "webhook\nrestore a backup; or add it again, which keeps its forward test: rbi "
            "schedule add %s --data %s; or end it: rbi schedule remove %s",
            entry->id, run->id, run->id, entry->data, entry->id);
        json_array_append_new(
            reports,
            json_pack("{s:s, s:s, s:s, s:[], s:i, s:o}", "schedule", entry->id, "run", run->id,
                      "outcome", "failed", "events", "delivered", 0, "error",
                      message_put(json_pack("{s:i}", "code", ERROR_UNAVAILABLE), message)));
    }
    return true;
}

json_t *lost_schedules_report(GError **error)
{
    g_auto(GStrv) ids = run_list_directories(error);
    g_autoptr(json_t) reports = ids ? json_array() : NULL;
    for (char **id = ids; id && *id; id++) {
        g_autofree char *dir = run_path(*id), *folder = g_build_filename(dir, "schedules", NULL);
        g_autoptr(Run) run =
            g_file_test(folder, G_FILE_TEST_EXISTS) ? run_open(*id, RUN_READ, NULL) : NULL;
        if (run && !run_is_active(run) && !report_of_run(run, reports, error))
            return NULL;
    }
    return g_steal_pointer(&reports);
}
