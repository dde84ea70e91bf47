#include "store/store.h"

#include <string.h>

#include "base/paths.h"
#include "base/secrets.h"
#include "store/database.h"

#define NAME_MARK "-- name: "
#define MOST_CONNECTIONS 16

/* The connection that was used last is used next, since its cache is the warmest. */
static struct {
    GMutex lock;
    GCond has_room;
    GQueue idle;
    int in_use;
    bool is_kept;
} pool;

static void give_back(Database *database)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool.lock);
    if (database && pool.is_kept)
        g_queue_push_head(&pool.idle, database);
    else if (database)
        database_close(database);
    pool.in_use--;
    g_cond_signal(&pool.has_room);
}

/* Follow it with give_back(), even if it fails. */
static Database *borrow(GError **error)
{
    g_mutex_lock(&pool.lock);
    while (pool.in_use == MOST_CONNECTIONS)
        g_cond_wait(&pool.has_room, &pool.lock);
    pool.in_use++;
    Database *database = g_queue_pop_head(&pool.idle);
    g_mutex_unlock(&pool.lock);
    if (database)
        return database;
    g_autofree char *path = path_in_home("rbi.db");
    return database_open(path, pool.is_kept, error);
}

void store_keep_open(void)
{
    pool.is_kept = true;
}

void store_close(void)
{
    pool.is_kept = false;
    g_queue_clear_full(&pool.idle, (GDestroyNotify)database_close);
}

char *store_sql(Query query)
{
    g_autofree char *heading = g_strconcat(NAME_MARK, query.name, "\n", NULL);
    const char *start = strstr(query.file, heading);
    g_assert(start);
    start += strlen(heading);
    const char *end = strstr(start, NAME_MARK);
    return end ? g_strndup(start, end - start) : g_strdup(start);
}

GPtrArray *store_texts(const char *sql, json_t *arguments, GError **error)
{
    Database *database = borrow(error);
    GPtrArray *texts = database ? database_run(database, sql, arguments, error) : NULL;
    give_back(database);
    json_decref(arguments);
    return texts;
}

json_t *store_rows(Query query, json_t *arguments, GError **error)
{
    g_autofree char *sql = store_sql(query);
    g_autoptr(GPtrArray) texts = store_texts(sql, arguments, error);
    json_t *rows = texts ? json_array() : NULL;
    for (guint i = 0; texts && i < texts->len; i++)
        json_array_append_new(rows, json_loads(texts->pdata[i], JSON_DECODE_ANY, NULL));
    return rows;
}

json_t *store_row(Query query, json_t *arguments, GError **error)
{
    g_autoptr(json_t) rows = store_rows(query, arguments, error);
    return rows ? json_incref(json_array_get(rows, 0) ?: json_null()) : NULL;
}

bool store_change(Query query, json_t *arguments, GError **error)
{
    g_autoptr(json_t) rows = store_rows(query, arguments, error);
    return rows != NULL;
}

bool store_save_run_and(const json_t *run, Query also, json_t *arguments, GError **error)
{
    g_autofree char *document = json_dumps(run, JSON_COMPACT);
    secrets_mask(document, strlen(document));
    json_object_set(arguments, "run", json_object_get(run, "run"));
    json_object_set_new(arguments, "document", json_string_nocheck(document));

    g_autofree char *save = store_sql(QUERY(runs, "save"));
    g_autofree char *more = also.name ? store_sql(also) : NULL;
    g_autofree char *sql = g_strconcat(save, more, NULL);
    g_autoptr(GPtrArray) texts = store_texts(sql, arguments, error);
    return texts != NULL;
}

bool store_save_run(const json_t *run, GError **error)
{
    return store_save_run_and(run, (Query){NULL}, json_object(), error);
}

static json_t *without_empty_results(json_t *runs)
{
    FOR_EACH_ITEM (run, runs)
        if (json_array_size(json_object_get(run, "results")) == 0)
            json_object_del(run, "results");
    return runs;
}

json_t *store_list_runs(int limit, GError **error)
{
    return without_empty_results(
        store_rows(QUERY(runs, "newest"), json_pack("{s:i}", "limit", limit), error));
}

json_t *store_find_runs(json_t *ids, GError **error)
{
    return without_empty_results(
        store_rows(QUERY(runs, "these"), json_pack("{s:O}", "runs", ids), error));
}

/* In two steps, so that the room which a small run's files leave on a full disk is enough. */
bool store_delete_run(const char *id, bool *found, GError **error)
{
    if (!store_change(QUERY(runs, "unlist"), json_pack("{s:s}", "run", id), error))
        return false;
    g_autoptr(json_t) rows =
        store_rows(QUERY(runs, "delete"), json_pack("{s:s}", "run", id), error);
    *found = json_array_size(rows) > 0;
    return rows != NULL;
}

bool store_copy(const char *path, GError **error)
{
    Database *database = borrow(error);
    bool ok = database && database_copy(database, path, error);
    give_back(database);
    return ok;
}
