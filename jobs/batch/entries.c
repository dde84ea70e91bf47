#include "jobs/batch/entries.h"

#include "base/text.h"
#include "jobs/batch/work.h"
#include "pipeline/model/exchange.h"
#include "pipeline/run/files.h"
#include "store/store.h"

static void entry_free(void *pointer)
{
    Entry *entry = pointer;
    json_decref(entry->item);
    json_decref(entry->duplicates);
    g_free(entry->run);
    g_free(entry->message);
    g_free(entry);
}

GPtrArray *entries_new(void)
{
    return g_ptr_array_new_with_free_func(entry_free);
}

void entry_set_message(Entry *entry, const char *message)
{
    char *copy = message ? text_clean(message, -1) : NULL;
    g_free(entry->message);
    entry->message = copy;
}

static void read_run(Entry *entry, const Run *run, const Setup *setup)
{
    State before = entry->state;
    entry->state = state_of(run, setup);
    entry->needs_model = attempt_count(run) == 0;
    g_autofree char *stop = work_describe_stop(run);
    /* One that only ran out of budget is half paid for, and so keeps its place. */
    entry->has_failed_before = stop && exchanges_find_gap(run) != GAP_LIMIT;
    if (entry->state != before)
        entry_set_message(entry, entry->state == STATE_FAILED ? stop : NULL);
}

void entry_refresh(Entry *entry, const Setup *setup)
{
    g_autoptr(Run) run = entry->run ? run_open(entry->run, RUN_READ, NULL) : NULL;
    if (run) {
        read_run(entry, run, setup);
    } else if (entry->run) {
        g_clear_pointer(&entry->run, g_free);
        entry->state = STATE_UNFINISHED;
        entry_set_message(entry, "its run has gone\nrun the batch again, to start it afresh");
    }
}

static Entry *add(GPtrArray *entries, json_t *item, const Run *run, const Setup *setup)
{
    Entry *entry = g_new(Entry, 1);
    *entry =
        (Entry){json_incref(item), json_array(), .needs_model = !json_says(item, "kind", "code")};
    g_ptr_array_add(entries, entry);
    entry_set_message(entry, json_get_string(item, "problem"));
    if (entry->message)
        entry->state = STATE_FAILED;
    if (run) {
        entry->run = g_strdup(run->id);
        read_run(entry, run, setup);
    }
    entry->is_due = entry->state == STATE_UNFINISHED;
    entry->is_skipped = setup && run && !entry->is_due && entry->state != STATE_WAITING;
    return entry;
}

void entries_add_run(GPtrArray *entries, const Run *run)
{
    g_autoptr(json_t) item = json_pack("{s:s}", "name", run->title ?: "");
    add(entries, item, run, NULL);
}

/* One that cannot be used has only its spelling to go by. */
static const char *key_of(const json_t *item)
{
    return json_get_string(item, "key") ?: json_get_string(item, "name");
}

/* Returns the arrays of equal items, by their key. */
static json_t *group(json_t *items)
{
    json_t *groups = json_object();
    FOR_EACH_ITEM (item, items) {
        if (!json_object_get(groups, key_of(item)))
            json_object_set_new(groups, key_of(item), json_array());
        json_array_append(json_object_get(groups, key_of(item)), item);
    }
    return groups;
}

static void take_group(Entry *entry, json_t *equals)
{
    json_decref(entry->item);
    entry->item = json_incref(json_array_get(equals, 0));
    json_array_clear(entry->duplicates);
    json_array_extend(entry->duplicates, equals);
    json_array_remove(entry->duplicates, 0);
}

static bool add_groups(GPtrArray *entries, json_t *groups, const Setup *setup, GError **error)
{
    json_t *keys = json_array();
    FOR_EACH_MEMBER (key, equals, groups)
        json_array_append_new(keys, json_string(key));
    g_autoptr(json_t) ids =
        store_row(QUERY(batches, "runs-of"), json_pack("{s:o}", "sources", keys), error);
    if (!ids)
        return false;
    FOR_EACH_MEMBER (key, equals, groups) {
        g_autoptr(Run) run = work_find_run(json_get_string(ids, key));
        take_group(add(entries, json_array_get(equals, 0), run, setup), equals);
    }
    return true;
}

bool entries_take(GPtrArray *entries, json_t *items, const Setup *setup, GError **error)
{
    g_autoptr(json_t) groups = group(items);
    for (guint i = entries->len; i-- > 0;) {
        Entry *entry = entries->pdata[i];
        json_t *equals = json_object_get(groups, key_of(entry->item));
        if (equals) {
            take_group(entry, equals);
            json_object_del(groups, key_of(entry->item));
        } else if (!entry->run && !entry->is_active) {
            g_ptr_array_remove_index(entries, i);
        }
    }
    return json_object_size(groups) == 0 || add_groups(entries, groups, setup, error);
}

gsize entries_count(const GPtrArray *entries, State state)
{
    gsize count = 0;
    for (guint i = 0; i < entries->len; i++)
        count += ((const Entry *)entries->pdata[i])->state == state;
    return count;
}

GPtrArray *entries_find_waiting(GError **error)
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
