#include "jobs/schedule/retention.h"

#include <unistd.h>

#include "base/config.h"
#include "base/file.h"
#include "pipeline/run/files.h"
#include "pipeline/run/schedules.h"

#define BYTES_FOR_EACH (5 * MIB) /* on average: fewer results are kept of large data */

bool retention_add(Schedule *entry, const Result *result, gsize bytes, GError **error)
{
    double setting = 0;
    if (!config_read("RBI_SCHEDULE_KEEP", &setting, error))
        return false;
    gint64 most = (gint64)setting;
    GPtrArray *kept = entry->state.kept;
    KeptResult newest = {result->number, (gint64)bytes,
                         .bars = json_pack("[s, s*]", result->data_sha256, result->tested_sha256)};
    g_ptr_array_add(kept, g_memdup2(&newest, sizeof newest));
    gint64 count = 0, total = 0;
    for (guint i = kept->len; i-- > 0; count++) {
        total += ((KeptResult *)kept->pdata[i])->bytes;
        if (count > 0 && (count >= most || total > most * (gint64)BYTES_FOR_EACH))
            g_ptr_array_remove_index(kept, i);
    }
    return true;
}

static void need(GHashTable *needed, const char *name)
{
    g_hash_table_add(needed, g_strdup(name ?: ""));
}

/* A result is named by its folder. */
static void note_needs(GHashTable *needed, const Schedule *entry)
{
    need(needed, bars_file(entry->state.bars ?: "").path);
    FOR_EACH_MEMBER (role, name, entry->state.files)
        need(needed, json_string_value(name));
    FOR_EACH_POINTER (const KeptResult, kept, entry->state.kept) {
        g_hash_table_add(needed, g_path_get_dirname(result_file(kept->number, "file").path));
        FOR_EACH_ITEM (hash, kept->bars)
            need(needed, bars_file(json_string_value(hash) ?: "").path);
    }
}

void retention_unlist_unneeded(Run *run)
{
    g_autoptr(GHashTable) needed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (gsize i = 0; i < run->schedules->len; i++)
        note_needs(needed, run->schedules->pdata[i]);
    const char *name;
    json_t *hash;
    void *next;
    json_object_foreach_safe(run->files, next, name, hash)
    {
        g_autofree char *folder = g_path_get_dirname(name);
        if (scheduled_owns_file(name) && !g_hash_table_contains(needed, name) &&
            !g_hash_table_contains(needed, folder))
            json_object_del(run->files, name);
    }
}

/* A schedule's own folder stays, as it is the lock of its ticks. */
static void sweep_folder(const Run *run, const char *folder)
{
    g_autofree char *path = g_build_filename(run->dir, folder, NULL);
    g_autoptr(GDir) dir = g_dir_open(path, 0, NULL);
    for (const char *file; dir && (file = g_dir_read_name(dir));) {
        g_autofree char *name = g_build_filename(folder, file, NULL);
        g_autofree char *whole = g_build_filename(path, file, NULL);
        if (scheduled_owns_file(name) && !run_hash(run, name) && unlink(whole) != 0)
            sweep_folder(run, name);
    }
    if (g_str_has_prefix(folder, "results/"))
        rmdir(path);
}

void retention_remove_unlisted(const Run *run)
{
    sweep_folder(run, "results");
    sweep_folder(run, "schedules");
}
