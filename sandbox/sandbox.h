/* Runs one program in bubblewrap, under seccomp and resource limits, and waits for it.
 * The program must call sandbox_seal() (sandbox/seal.h) before it touches untrusted input. */
#pragma once

#include "sandbox/job.h"

/* Returns NULL, with ERROR_UNAVAILABLE, if the sandbox could not be built; then nothing untrusted
 * has run. No process of the job is left on return. Free with sandbox_outcome_free(). */
SandboxOutcome *sandbox_run(const SandboxJob *job, GError **error);
