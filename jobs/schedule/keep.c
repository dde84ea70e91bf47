#include "jobs/schedule/keep.h"

#include <unistd.h>

#include "base/config.h"
#include "base/file.h"
#include "base/text.h"
#include "pipeline/run/files.h"
#include "pipeline/run/run.h"
#include "pipeline/run/schedules.h"

#define DEFAULT_RESULTS 50
#define MOST_RESULTS 1000
#define BYTES_FOR_EACH (5 * MIB) /* on average: fewer results are kept of large data */

bool keep_result(json_t *entry, const Result *result, gsize bytes, GError **error)
{
    gint64 most = DEFAULT_RESULTS;
    if (!text_to_count(config_get("RBI_SCHEDULE_KEEP"), "RBI_SCHEDULE_KEEP", 1, MOST_RESULTS, &most,
                       error))
        return false;
    json_t *kept = record_kept(entry);
    json_array_append_new(kept, json_pack("{s:I, s:I, s:[s, s*]}", "number",
                                          (json_int_t)result->number, "bytes", (json_int_t)bytes,
                                          "bars", result->data_sha256, result->tested_sha256));
    gsize count = 0, total = 0;
    for (gsize i = json_array_size(kept); i-- > 0; count++) {
        total += json_get_integer(json_array_get(kept, i), "bytes");
        if (count > 0 && (count >= (gsize)most || total > (gsize)most * BYTES_FOR_EACH))
            json_array_remove(kept, i);
    }
    return true;
}

static void need(GHashTable *needed, const char *name)
{
    g_hash_table_add(needed, g_strdup(name ?: ""));
}

/* A result is named by its folder. */
static void note_needs(GHashTable *needed, const json_t *entry)
{
    const char *role;
    gsize i, j;
    json_t *name, *kept, *hash;
    need(needed, bars_file(json_get_string(record_state(entry), "bars") ?: "").path);
    json_object_foreach (json_object_get(record_state(entry), "files"), role, name)
        need(needed, json_string_value(name));
    json_array_foreach (record_kept(entry), i, kept) {
        g_hash_table_add(
            needed, g_path_get_dirname(result_file(json_get_integer(kept, "number"), "file").path));
        json_array_foreach (json_object_get(kept, "bars"), j, hash)
            need(needed, bars_file(json_string_value(hash) ?: "").path);
    }
}

void keep_unlist_unneeded(Run *run)
{
    g_autoptr(GHashTable) needed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (gsize i = 0; i < json_array_size(run->schedules); i++)
        note_needs(needed, json_array_get(run->schedules, i));
    const char *name;
    json_t *hash;
    void *next;
    json_object_foreach_safe(run->files, next, name, hash)
    {
        g_autofree char *folder = g_path_get_dirname(name);
        if (record_owns_file(name) && !g_hash_table_contains(needed, name) &&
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
        if (record_owns_file(name) && !run_hash(run, name) && unlink(whole) != 0)
            sweep_folder(run, name);
    }
    if (g_str_has_prefix(folder, "results/"))
        rmdir(path);
}

void keep_remove_unlisted(const Run *run)
{
    sweep_folder(run, "results");
    sweep_folder(run, "schedules");
}
