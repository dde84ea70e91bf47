/* The server's log: a line of JSON on standard error for each event. */
#pragma once

#include "base/json.h"

/* Takes `fields`, an object, which may be NULL. */
void server_log_write(const char *event, json_t *fields);

/* For a failure that no client is waiting to hear of. */
void server_log_error(const char *doing, const GError *error);
