/* A run as `rbi show --json` prints it and the store keeps it. */
#pragma once

#include "pipeline/run/run.h"

/* A recorded file that has changed is left out, with a warning. Free with json_decref(). */
json_t *run_document(const Run *run);

/* Puts that document in the store. */
bool run_publish(const Run *run, GError **error);

/* Returns each Result that no schedule made, oldest first. Free with g_ptr_array_unref(). */
GPtrArray *document_backtests(const json_t *document);

/* The latest of those, borrowed from `document`; NULL if there is none. */
json_t *document_latest_backtest(const json_t *document);
