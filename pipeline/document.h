/* A run as `rbi show --json` prints it and the store keeps it. */
#pragma once

#include "pipeline/run.h"

/* A recorded file that has changed is left out, with a warning. */
json_t *run_document(const Run *run);

/* Puts that document in the store. */
bool run_publish(const Run *run, GError **error);

/* The latest of the document's results that no schedule made, borrowed; NULL if there is none. */
json_t *document_latest_backtest(const json_t *document);
