/* RBI_HOME/rbi.db: runs and their metrics, and the way to its other tables. Any thread may call.
 * The caller frees the JSON that these return, which is NULL after an error. */
#pragma once

#include "base/json.h"

/* The files of store/sql. In each, a query starts at a line "-- name: NAME". */
extern const char store_sql_accounts_sql[], store_sql_credentials_sql[], store_sql_listing_sql[],
    store_sql_queue_sql[], store_sql_runs_sql[], store_sql_usage_sql[], store_sql_schedules_sql[],
    store_sql_batches_sql[], store_sql_trials_sql[];

typedef struct {
    const char *file, *name;
} Query;

#define QUERY(file, name) ((Query){store_sql_##file##_sql, name})

/* Returns the query's SQL. Free with g_free(). */
char *store_sql(Query query);

/* The next four take `arguments`, which may be NULL, and bind them as database_run() does. */

/* Returns every column of every row. Free with g_ptr_array_unref(). */
GPtrArray *store_texts(const char *sql, json_t *arguments, GError **error);

/* Returns an array of the rows, each of which is one JSON value. */
json_t *store_rows(Query query, json_t *arguments, GError **error);

/* Returns the first row, or a JSON null if there is none. */
json_t *store_row(Query query, json_t *arguments, GError **error);

bool store_change(Query query, json_t *arguments, GError **error);

/* Adds or replaces a run, given as `rbi show --json` prints it. */
bool store_save_run(const json_t *run, GError **error);

/* The same, and `also` in the same transaction. Takes `arguments`, and adds "run" to them. */
bool store_save_run_and(const json_t *run, Query also, json_t *arguments, GError **error);

/* Returns the newest `limit` runs, newest first; all of them for -1. */
json_t *store_list_runs(int limit, GError **error);

/* Returns the runs that the array `ids` names, in its order. */
json_t *store_find_runs(json_t *ids, GError **error);

/* Removes the run and its results. `*found` says whether it was there. */
bool store_delete_run(const char *id, bool *found, GError **error);

/* Writes a consistent copy of the store to `path`. */
bool store_copy(const char *path, GError **error);

/* For much work: between these two calls a few connections stay open. Otherwise every call opens
 * its own. No other thread may be in the store during either. */
void store_keep_open(void);
void store_close(void);
