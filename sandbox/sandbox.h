/* Runs one program in bubblewrap, under seccomp and resource limits, and waits for it.
 * The program must call sandbox_seal() (sandbox/seal.h) before it touches untrusted input. */
#pragma once

#include <stdatomic.h>

#include "sandbox/limits.h"

/* Where the parts of lib/rbi appear inside. */
#define SANDBOX_LIB "/rbi"

typedef struct {
    const char *const *argv; /* with paths as seen inside; ends in NULL, as the next two do */
    const char *const *environment; /* constant "NAME=VALUE" pairs; nothing is inherited */
    const char *const *parts;       /* names in lib/rbi, mounted read-only under SANDBOX_LIB */
    const char *mounts; /* a file in lib/rbi listing system paths to mount, one a line */
    GBytes *input;      /* standard input, as a read-only file; may be NULL */
    gsize max_result;   /* bytes accepted on SANDBOX_RESULT_FD */
    Limits limits;
    const atomic_bool *stop; /* another thread sets it to make the time run out; may be NULL */
    bool is_init; /* it is PID 1 inside, and waits for its own children; a nursery sets this */
} SandboxJob;

typedef enum {
    SANDBOX_EXITED,    /* see `status` */
    SANDBOX_HIT_LIMIT, /* see `limit`. Memory and file limits show inside, as failed calls */
    SANDBOX_RESULT_TOO_LARGE,
} SandboxEnd;

/* All three byte strings are untrusted. A NUL follows each. */
typedef struct {
    SandboxEnd end;
    int status; /* as a shell gives it: 128 + N after signal N */
    Limit limit;
    GBytes *result;
    GBytes *output, *errors; /* the start and end of each, 1 MiB at most */
} SandboxOutcome;

/* Returns NULL, with ERROR_UNAVAILABLE, if the sandbox could not be built; then nothing untrusted
 * has run. No process of the job is left on return. Free with sandbox_outcome_free(). */
SandboxOutcome *sandbox_run(const SandboxJob *job, GError **error);

void sandbox_outcome_free(SandboxOutcome *outcome);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SandboxOutcome, sandbox_outcome_free)

/* Returns the paths listed in the `mounts` file of that name. Free with g_strfreev(). */
GStrv sandbox_read_mounts(const char *name, GError **error);
