/* A child process that takes one source after another, and so keeps its sandbox warm. It dies with
 * its parent. Each message is one JSON object.
 *
 *   to it:    an item (line.h); after an "ask", {} to go on or {"refusal": MESSAGE}
 *   from it:  {"type": "run", "run": ID}, once the source has a run
 *             {"type": "ask", "most": TOKENS, "likely": TOKENS}, before each request to the model
 *             {"type": "spent", "tokens": TOKENS}, once its answer is on the disk
 *             {"type": "end"}, with what work_on() returned */
#pragma once

#include <sys/types.h>

#include "base/file.h"
#include "jobs/batch/setup.h"

typedef struct {
    pid_t pid; /* 0 if it is not running */
    Fd channel;
} Worker;

/* Forks, so the caller must have one thread, and no sandbox or open store. */
bool worker_start(Worker *worker, const Setup *setup, GError **error);

/* If it has died, the next worker_receive() says so. */
void worker_send(const Worker *worker, const json_t *message);

/* Waits for a message, for the caller to free. Returns NULL if it has died. */
json_t *worker_receive(const Worker *worker);

/* Tells an idle one to leave, without waiting for that. */
void worker_dismiss(const Worker *worker);

/* Waits for its end, which comes at once with `kills`. Returns its wait status. */
int worker_end(Worker *worker, bool kills);
