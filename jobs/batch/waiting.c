#include "jobs/batch/waiting.h"

#include "jobs/batch/entries.h"
#include "jobs/batch/setup.h"
#include "store/store.h"

GPtrArray *waiting_find(GError **error)
{
    g_autoptr(json_t) ids = store_rows(QUERY(batches, "waiting"), NULL, error);
    GPtrArray *entries = ids ? entries_new() : NULL;
    FOR_EACH_ITEM (id, ids) {
        g_autoptr(Run) run = run_open(json_string_value(id), RUN_READ, NULL);
        if (run && state_of(run, NULL) == STATE_WAITING)
            entries_add_run(entries, run);
    }
    return entries;
}
