/* A sandbox that is started once and runs many jobs, one at a time, each in a fresh process.
 *
 * Its program is a trusted parent, with a socket as standard input. It forks a child, which takes
 * a job's five descriptors (sandbox/seal.h) and any attachment from the socket, closes the socket
 * and seals itself. So the parent never holds a job, a bar or a result. When the child has ended,
 * the parent sends a ForkServerReport. execute/runtime/parent/ is such a parent. */
#pragma once

#include "base/file.h"
#include "sandbox/job.h"

typedef struct ForkServer ForkServer;

/* Uses the job's program and the size of its /tmp, and does not wait for the program to come up.
 * It dies with the calling thread. Free with fork_server_free(). */
ForkServer *fork_server_start(const SandboxJob *job, GError **error);

/* Uses the job's input, limits and `max_result`, which need not outlive the call, and `stop`. The
 * child also gets `attachment`, unless that is -1: a file from fd_sealed(), which can serve many
 * jobs, or a socket of its own. */
bool fork_server_submit(ForkServer *server, const SandboxJob *job, Fd attachment, GError **error);

/* Returns the host's ID of the child that waits for the next job, or 0 if the sandbox has failed.
 * It waits for the sandbox to come up. Not for gVisor. */
pid_t fork_server_find_child(ForkServer *server);

/* Returns the index of the first whose job has ended. At least one must have a job. */
gsize fork_server_wait(ForkServer *const *servers, gsize count);

/* As sandbox_run() would return it, for the job that has ended. */
SandboxOutcome *fork_server_collect(ForkServer *server, GError **error);

/* False once a limit, or what a child did, has ended it. */
bool fork_server_is_alive(const ForkServer *server);

/* Kills what still runs, without waiting. Then several can end at once. */
void fork_server_stop(ForkServer *server);

/* No process of it is left on return. */
void fork_server_free(ForkServer *server);
