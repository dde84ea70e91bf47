#include "jobs/batch/waiting.h"

#include "jobs/batch/entries.h"
#include "jobs/batch/setup.h"
#include "store/store.h"

GPtrArray *waiting_find(GError **error)
{
    g_autoptr(json_t) ids = store_rows(QUERY(batches, "waiting"), NULL, error);
    GPtrArray *entries = ids ? entries_new() : NULL;
    for (gsize i = 0; i < json_array_size(ids); i++) {
        g_autoptr(Run) run = run_open(json_string_value(json_array_get(ids, i)), RUN_READ, NULL);
        if (run && state_of(run, NULL) == STATE_WAITING)
            entries_add_run(entries, run);
    }
    return entries;
}
