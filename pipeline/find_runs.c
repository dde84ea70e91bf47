/* Finding, listing and deleting runs. The directory is the record, and the store its index. */
#include "pipeline/pipeline.h"
#include "pipeline/run/document.h"
#include "pipeline/run/owner.h"
#include "pipeline/run/recall.h"
#include "store/ranking.h"
#include "store/store.h"

static Run *open_named(const char *id, RunAccess access, GError **error)
{
    if (!g_str_equal(id, "last"))
        return run_open(id, access, error);
    g_autoptr(json_t) newest = recall_unlisted(NULL, error) ? store_list_runs(1, error) : NULL;
    return newest ? run_open(json_get_string(json_array_get(newest, 0), "run") ?: id, access, error)
                  : NULL;
}

Run *pipeline_open(const char *id, RunAccess access, GError **error)
{
    Run *run = open_named(id, access, error);
    if (run)
        account_enter(account_of_run(run), false);
    return run;
}

/* Lists are of backtests, as the store gives them. */
static json_t *without_scheduled_results(json_t *document)
{
    json_t *results = json_object_get(document, "results");
    for (gsize i = json_array_size(results); i-- > 0;)
        if (result_is_scheduled(json_array_get(results, i)))
            json_array_remove(results, i);
    return document;
}

/* A process that was killed never told the store, and RBI_HOME may have moved since. */
static json_t *refresh(json_t *stored)
{
    const char *id = json_get_string(stored, "run") ?: "";
    bool may_be_stale =
        json_says(stored, "status", "running") || json_says(stored, "status", "queued");
    g_autoptr(Run) run = may_be_stale ? run_open(id, RUN_READ, NULL) : NULL;
    if (run)
        return without_scheduled_results(run_document(run));
    g_autofree char *dir = run_path(id);
    json_object_set_new(stored, "dir", json_clean_string(dir));
    return json_incref(stored);
}

static json_t *refresh_all(json_t *runs)
{
    for (gsize i = 0; i < json_array_size(runs); i++)
        json_array_set_new(runs, i, refresh(json_array_get(runs, i)));
    return runs;
}

json_t *pipeline_list(int limit, GError **error)
{
    return recall_unlisted(NULL, error) ? refresh_all(store_list_runs(limit, error)) : NULL;
}

static bool forget(const char *id, bool was_on_disk, bool *found, GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (store_delete_run(id, found, was_on_disk ? &cause : error))
        return true;
    if (!was_on_disk)
        return false;
    g_auto(GStrv) lines = g_strsplit(cause->message, "\n", 2);
    return error_set(error, cause->code,
                     "the files of run %s were deleted, but it is still in the database: "
                     "%s\n%s%sthen repeat: rbi delete %s",
                     id, lines[0], lines[1] ?: "", lines[1] ? ", " : "", id);
}

bool pipeline_delete(const char *id, GError **error)
{
    bool on_disk = false, in_store = false;
    /* Opening the store first, so that one which cannot be used leaves the files alone. */
    g_autoptr(json_t) none = store_list_runs(0, error);
    return none && run_remove(id, &on_disk, error) && forget(id, on_disk, &in_store, error) &&
           (on_disk || in_store || run_not_found(id, error));
}

/* Under the run's lock, so that it is not resumed or deleted meanwhile. The document is read before
 * that, since a run whose lock is held counts as active. */
static void note_if_interrupted(const char *id)
{
    g_autoptr(Run) run = run_open(id, RUN_READ, NULL);
    g_autoptr(json_t) document = run ? run_document(run) : NULL;
    g_autoptr(Run) locked =
        json_object_get(document, "interrupted") ? run_open(id, RUN_WRITE, NULL) : NULL;
    if (run && locked && locked->status == run->status)
        store_save_run(document, NULL);
}

void listing_note_interruptions(void)
{
    g_autoptr(json_t) ids =
        store_rows(QUERY(runs, "unattended"), json_pack("{s:s}", "status", "running"), NULL);
    FOR_EACH_ITEM (id, ids)
        note_if_interrupted(json_string_value(id));
}

json_t *listing_find(const RunFilter *listing, GError **error)
{
    if (listing->status)
        listing_note_interruptions();
    g_autoptr(GPtrArray) page = page_find(listing, error);
    if (!page)
        return NULL;
    g_autoptr(json_t) ids = json_array();
    for (guint i = 0; i < page->len; i += PAGE_COLUMNS)
        json_array_append_new(ids, json_string(page->pdata[i + PAGE_RUN]));
    return refresh_all(store_find_runs(ids, error));
}
