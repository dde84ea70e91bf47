/* Schedules: approved code, run again whenever its data changes. web/api/schemas.txt gives the
 * JSON.
 *
 * `account` may be NULL, for any. An ID that names none of its schedules is SCHEDULE_NOT_FOUND.
 * The caller frees the JSON that it gets. */
#pragma once

#include "pipeline/run/run.h"

/* The code is ERROR_INPUT, as an exit status. */
#define SCHEDULE_NOT_FOUND (schedule_not_found_quark())
GQuark schedule_not_found_quark(void);

/* Each key of `wish` may be absent: {"data": SPEC, "data_options": {...}, "every": "1h",
 * "stale_after": "3d", "webhook": URL, "result": NUMBER}. It reads the data, so call it after
 * account_enter(). Returns the schedule, with "webhook_secret" if it got one of its own. */
json_t *schedule_add(const Run *run, const json_t *wish, bool is_for_request, GError **error);

/* Changes those of "every", "stale_after" and "webhook" that `wish` has. With an `account`, it is a
 * request's. Returns the schedule, as schedule_add() does. */
json_t *schedule_edit(const char *account, const char *id, const json_t *wish, GError **error);

/* Returns the store's row, which has the whole webhook and its secret. */
json_t *schedule_find_row(const char *account, const char *id, GError **error);

/* Returns an array, oldest first, without the long lists of each forward record. */
json_t *schedules_list(const char *account, GError **error);

/* Returns the schedule in full, with its newest events. */
json_t *schedule_read(const char *account, const char *id, GError **error);

/* The run keeps the forward record. Events that still wait are dropped. */
bool schedule_remove(const char *account, const char *id, GError **error);

bool schedule_make_due(const char *account, const char *id, GError **error);
