#include "jobs/schedule/draft.h"

#include "base/file.h"
#include "jobs/schedule/retention.h"
#include "market/bars_format.h"
#include "pipeline/run/document.h"
#include "pipeline/run/files.h"
#include "pipeline/run/schedules.h"
#include "store/store.h"

#define PATIENCE_US (3 * G_TIME_SPAN_SECOND)

Run *schedule_lock_run(const char *id, GError **error)
{
    run_wait_until_idle(id, PATIENCE_US);
    return run_open(id, RUN_WRITE, error);
}

static GHashTable *new_files(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
}

Draft *draft_new(const Schedule *entry)
{
    Draft *draft = g_new0(Draft, 1);
    *draft = (Draft){schedule_copy(entry), json_array(), new_files(), NULL, new_files(), false};
    json_object_del(draft->entry->state.files, "events");
    return draft;
}

void draft_free(Draft *draft)
{
    schedule_free(draft->entry);
    json_decref(draft->events);
    result_free(draft->result);
    g_hash_table_unref(draft->files);
    g_hash_table_unref(draft->result_files);
    g_free(draft);
}

/* The name comes from the content, so the file that the manifest lists is never overwritten. */
void draft_put(Draft *draft, const char *role, GBytes *bytes)
{
    g_autofree char *hash = sha256_of(bytes);
    bool is_json = g_str_equal(role, "forward") || g_str_equal(role, "events");
    char *name = g_strdup_printf("schedules/%s/%s-%.16s.%s", draft->entry->id, role, hash,
                                 is_json ? "json" : "bin");
    json_object_set_new(draft->entry->state.files, role, json_string(name));
    g_hash_table_insert(draft->files, name, bytes);
}

char *draft_put_bars(Draft *draft, const Bars *bars)
{
    GBytes *bytes = bars_encode(bars);
    char *hash = sha256_of(bytes);
    g_hash_table_insert(draft->files, g_strdup(bars_file(hash).path), bytes);
    return hash;
}

static void number_result(Run *run, Draft *draft)
{
    gint64 number = draft->result->number = FIRST_SCHEDULED_RESULT + run->scheduled++;
    draft->entry->results++;
    set_json(&draft->entry->last_result, json_integer(number));
    g_autoptr(json_t) stored = result_to_json(draft->result);
    g_hash_table_insert(draft->result_files, g_strdup(FILE_RESULT), json_to_bytes(stored));
    GHashTableIter each;
    void *name, *bytes;
    for (g_hash_table_iter_init(&each, draft->result_files);
         g_hash_table_iter_next(&each, &name, &bytes);)
        g_hash_table_insert(draft->files, g_strdup(result_file(number, name).path),
                            g_bytes_ref(bytes));
}

static bool write_files(Run *run, const Draft *draft, gsize *total, GError **error)
{
    GHashTableIter each;
    void *name, *bytes;
    for (g_hash_table_iter_init(&each, draft->files); g_hash_table_iter_next(&each, &name, &bytes);
         *total += g_bytes_get_size(bytes))
        if (!run_place(run, name, bytes, error))
            return false;
    return true;
}

static void replace_entry(Run *run, const Schedule *entry)
{
    guint place = run->schedules->len;
    if (g_ptr_array_find(run->schedules, run_schedule(run, entry->id), &place))
        g_ptr_array_remove_index(run->schedules, place);
    g_ptr_array_insert(run->schedules, (int)place, schedule_copy(entry));
}

bool draft_commit(Run *run, Draft *draft, GError **error)
{
    gsize bytes = 0;
    retention_remove_unlisted(run);
    if (draft->result)
        number_result(run, draft);
    if (json_array_size(draft->events) > 0)
        draft_put(draft, "events", json_to_bytes(draft->events));
    if (!write_files(run, draft, &bytes, error) ||
        (draft->result && !retention_add(draft->entry, draft->result, bytes, error)))
        return false;
    draft->entry->state.revision++;
    replace_entry(run, draft->entry);
    retention_unlist_unneeded(run);
    return run_save(run, error) && schedule_sync(run, draft->entry, error);
}

bool schedule_sync(const Run *run, const Schedule *entry, GError **error)
{
    g_autoptr(json_t) document = run_document(run);
    json_t *events = scheduled_read_json(run, entry, "events", NULL) ?: json_array();
    return store_save_run_and(document, QUERY(schedules, "add-events"),
                              json_pack("{s:s, s:I, s:o}", "id", entry->id, "revision",
                                        (json_int_t)entry->state.revision, "events", events),
                              error);
}
