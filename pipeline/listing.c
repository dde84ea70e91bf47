#include "pipeline/listing.h"

#include "pipeline/document.h"
#include "pipeline/pipeline.h"
#include "results/store.h"

void listing_note_interruptions(void)
{
    g_autoptr(json_t) ids =
        store_rows(QUERY(runs, "unattended"), json_pack("{s:s}", "status", "running"), NULL);
    for (gsize i = 0; i < json_array_size(ids); i++) {
        g_autoptr(Run) run = run_open(json_string_value(json_array_get(ids, i)), RUN_READ, NULL);
        if (!run || run_is_active(run))
            continue;
        /* Read again, since it may have finished between the reading and the look at its lock. */
        g_autoptr(Run) idle = run_open(run->id, RUN_READ, NULL);
        if (idle)
            run_publish(idle, NULL);
    }
}

json_t *listing_find(const Listing *listing, GError **error)
{
    if (listing->status)
        listing_note_interruptions();
    g_autoptr(GPtrArray) page = page_find(listing, error);
    if (!page)
        return NULL;
    g_autoptr(json_t) ids = json_array();
    for (guint i = 0; i < page->len; i += PAGE_COLUMNS)
        json_array_append_new(ids, json_string(page->pdata[i + PAGE_RUN]));
    return pipeline_find(ids, error);
}
