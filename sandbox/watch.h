/* Watches a confined child: collects what it writes, and ends its sandbox at a limit. */
#pragma once

#include "sandbox/bubblewrap.h"

/* Start-up runs only trusted code. It gets this long even under a shorter time limit, so that a
 * slow machine is not taken for a broken sandbox. */
#define START_SECONDS 60

typedef enum {
    CHANNEL_OUTPUT,
    CHANNEL_ERRORS,
    CHANNEL_RESULT,
    CHANNEL_STATUS, /* the one message with which a fork server reports the child's end */
    CHANNEL_COUNT,
} Channel;

typedef struct {
    Limits limits;
    gsize max_result;
    const atomic_bool *stop;
    Bubblewrap *sandbox;
    Fd child_fds[CHILD_FDS], pipes[CHANNEL_COUNT];
    GString *received[CHANNEL_COUNT];
    gsize totals[CHANNEL_COUNT];
    gint64 deadline, next_count;
    bool is_sealed, is_killed;
    SandboxEnd end;
    Limit limit;
} Watch;

/* Makes `child_fds` for the child of `job`, which will run in `sandbox`. Free with watch_free(). */
Watch *watch_new(const SandboxJob *job, Bubblewrap *sandbox, GError **error);

/* Call it once the child has its own copies of `child_fds`. */
void watch_begin(Watch *watch);

/* Returns the index of the first whose channels have all closed. Some may be NULL, but not all. */
gsize watch_until_one_ends(Watch *const *watches, gsize count);

/* Fails, with ERROR_UNAVAILABLE, if the child never sealed itself. */
SandboxOutcome *watch_conclude(Watch *watch, int status, GError **error);

void watch_free(Watch *watch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Watch, watch_free)
