#include "sandbox/sandbox.h"

#include "sandbox/watch.h"

SandboxOutcome *sandbox_run(const SandboxJob *job, GError **error)
{
    Bubblewrap sandbox;
    g_autoptr(Watch) watch = watch_new(job, &sandbox, error);
    if (!watch || !bubblewrap_start(job, watch->child_fds, CHILD_FDS, &sandbox, error))
        return NULL;
    watch_begin(watch);
    watch_until_one_ends(&watch, 1); /* bubblewrap holds two of the pipes until it exits */
    return watch_conclude(watch, bubblewrap_wait(&sandbox), error);
}
