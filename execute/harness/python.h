/* The pinned Python runtime, in the sandbox. execute/runtime/ is the other side.
 *
 * It is started once and kept warm until this process exits, and forks a fresh child for each job.
 * A sandbox dies with the thread that started it. So call these from the main thread only, or give
 * each thread a lane of its own, and call only those that name one lane. */
#pragma once

#include "base/file.h"
#include "sandbox/sandbox.h"

typedef struct {
    const json_t *description; /* the harness's standard input */
    Fd bars;                   /* from fd_sealed(), a chain's socket, or -1 */
    gsize max_result;
    const Limits *limits;
    const atomic_bool *stop; /* as for a SandboxJob */
} PythonJob;

/* Jobs run side by side in lanes, numbered from 0. Each has a sandbox of its own. */
#define MOST_LANES 64

/* Starts a sandbox fit for `code`, which may be NULL, unless the lane has one. Does not wait. */
bool python_warm_lane(gsize lane, const char *code, const Limits *limits, GError **error);

/* How many lanes, from the first on, have a sandbox. */
gsize python_count_warm(void);

/* As fork_server_find_child(), for a warm lane that has no job. */
pid_t python_find_child(gsize lane);

/* The lane must have no job. */
bool python_submit(gsize lane, const PythonJob *job, GError **error);

/* Wait for any job and set `*lane` to its lane, or for one lane's job. They fail as sandbox_run()
 * does. Free with sandbox_outcome_free(). */
SandboxOutcome *python_collect(gsize *lane, GError **error);
SandboxOutcome *python_collect_lane(gsize lane, GError **error);

/* End every sandbox, or one lane's, with any job in it. */
void python_stop(void);
void python_stop_lane(gsize lane);

/* Runs a task of execute/runtime/main.py that takes no bars, in the first lane, and waits for it.
 * Free with sandbox_outcome_free(). */
SandboxOutcome *python_run_task(const json_t *description, const Limits *limits, GError **error);

/* Tries each layer of the sandbox from inside. Returns [{"name", "holds", "message"}...], for the
 * caller to free. */
json_t *python_try_layers(GError **error);

/* Returns {"python": "3.11.2", "numpy": ..., ...}, for the caller to free. */
json_t *python_versions(GError **error);
