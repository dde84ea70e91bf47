#include "pipeline/listing.h"

#include "pipeline/pipeline.h"
#include "pipeline/run/document.h"
#include "store/store.h"

/* Under the run's lock, so that it is not resumed or deleted meanwhile. The document is read before
 * that, since a run whose lock is held counts as active. */
static void note_if_interrupted(const char *id)
{
    g_autoptr(Run) run = run_open(id, RUN_READ, NULL);
    g_autoptr(json_t) document = run ? run_document(run) : NULL;
    g_autoptr(Run) locked =
        json_object_get(document, "interrupted") ? run_open(id, RUN_WRITE, NULL) : NULL;
    if (locked && locked->status == run->status)
        store_save_run(document, NULL);
}

void listing_note_interruptions(void)
{
    g_autoptr(json_t) ids =
        store_rows(QUERY(runs, "unattended"), json_pack("{s:s}", "status", "running"), NULL);
    FOR_EACH_ITEM (id, ids)
        note_if_interrupted(json_string_value(id));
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
