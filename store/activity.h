/* The record of sign-ins, decisions on code, and changes to accounts. The caller frees the JSON
 * that it gets. */
#pragma once

#include "base/json.h"

/* `address` is the client's, or NULL for the command line. Takes `detail`, an object. */
bool activity_record(const char *account, const char *event, const char *address, json_t *detail,
                     GError **error);

/* Returns [{"id", "time", "account", "event", "address", "detail"}...], newest first, with IDs
 * below `before`. */
json_t *activity_list(const char *account, gint64 before, int limit, GError **error);
