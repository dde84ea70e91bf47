#include "pipeline/batch/recall.h"

#include "base/paths.h"
#include "pipeline/batch/work.h"
#include "pipeline/document.h"
#include "results/store.h"

static json_t *list_folders(void)
{
    g_autofree char *path = path_in_home("runs");
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    json_t *ids = json_array();
    for (const char *id; folder && (id = g_dir_read_name(folder));)
        json_array_append_new(ids, json_clean_string(id));
    return ids;
}

bool recall_unlisted_runs(GError **error)
{
    g_autoptr(json_t) ids =
        store_rows(QUERY(runs, "unlisted"), json_pack("{s:o}", "runs", list_folders()), error);
    for (gsize i = 0; i < json_array_size(ids); i++) {
        g_autoptr(Run) run = work_find_run(json_string_value(json_array_get(ids, i)));
        if (run && !run_is_active(run) && !run_publish(run, error))
            return false;
    }
    return ids != NULL;
}
