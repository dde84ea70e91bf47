#include "jobs/upkeep/reindex.h"

#include <errno.h>
#include <stdio.h>

#include "base/log.h"
#include "base/paths.h"
#include "base/warnings.h"
#include "jobs/upkeep/health.h"
#include "jobs/upkeep/home_lock.h"
#include "pipeline/run/recall.h"
#include "store/store.h"

/* Its log goes first, since a new store must not find that. */
static bool move_store_aside(json_t *report, GError **error)
{
    static const char *const PARTS[] = {"-wal", "-shm", ""};
    g_autofree char *path = path_in_home("rbi.db");
    g_autofree char *aside =
        g_strdup_printf("%s.damaged-%" G_GINT64_FORMAT, path, g_get_real_time());
    for (gsize i = 0; i < G_N_ELEMENTS(PARTS); i++) {
        g_autofree char *from = g_strconcat(path, PARTS[i], NULL);
        g_autofree char *to = g_strconcat(aside, PARTS[i], NULL);
        if (rename(from, to) != 0 && errno != ENOENT)
            return file_cannot_write(to, error);
    }
    json_object_set_new(report, "damaged_store", json_clean_string(aside));
    return file_sync_name(aside, error);
}

static bool enter_all(json_t *report, json_t *ids, GError **error)
{
    g_auto(GStrv) names = run_list_directories(error);
    if (!names)
        return false;
    for (char **id = names; *id; id++) {
        g_autoptr(GError) cause = NULL;
        g_autoptr(Run) run = run_open(*id, RUN_READ, &cause);
        /* An active one enters itself. */
        if (run && (run_is_active(run) || recall_run(run, &cause)))
            json_array_append_new(ids, json_string(*id));
        else
            warnings_add(json_object_get(report, "warnings"), "run_left_out", "%s", cause->message);
        log_progress("reindex", "runs entered: %zu", json_array_size(ids));
    }
    json_object_set_new(report, "runs", json_integer((json_int_t)json_array_size(ids)));
    return true;
}

/* Their rows are all that is left of them, and so are not removed unasked. */
static bool warn_of_others(json_t *report, json_t *ids, GError **error)
{
    g_autoptr(json_t) others =
        store_rows(QUERY(runs, "others"), json_pack("{s:O}", "runs", ids), error);
    FOR_EACH_ITEM (other, others)
        warnings_add(json_object_get(report, "warnings"), "run_not_on_disk",
                     "the database also lists run %s, whose folder is gone or cannot be "
                     "read\nrestore that, or use rbi delete",
                     json_string_value(other));
    return others != NULL;
}

static bool fill_store(json_t *report, GError **error)
{
    g_autoptr(json_t) ids = json_array(), before = store_list_runs(1, error);
    bool ok = before && enter_all(report, ids, error) && warn_of_others(report, ids, error);
    log_progress_end();
    if (json_array_size(before) == 0 && json_array_size(ids) > 0)
        warnings_add(json_object_get(report, "warnings"), "new_store",
                     "the database is new: an earlier one's tokens, limits, queue and schedules "
                     "are not in it\nrestore a backup, or set those up again");
    return ok;
}

json_t *pipeline_reindex(GError **error)
{
    g_auto(Fd) lock = home_lock("stop it first", error);
    g_autoptr(json_t) report = json_pack("{s:i, s:o}", "runs", 0, "warnings", warnings_new());
    bool is_damaged = false;
    return lock >= 0 && health_find_damaged_store(&is_damaged, error) &&
                   (!is_damaged || move_store_aside(report, error)) && fill_store(report, error)
               ? g_steal_pointer(&report)
               : NULL;
}
