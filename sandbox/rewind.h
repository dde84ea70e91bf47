/* Asks one sealed child many questions, each as if it were the first. That saves a fork for each,
 * and all that the child did before the first.
 *
 * The child stops at a mark (sandbox/seal.h), with the place for a question, and rbi saves its
 * memory and registers. It gives its answer at the next mark, and rbi puts both back. All else that
 * a process can change takes a system call, so one that makes any, or gets a signal, is not asked
 * again, and that question has no answer. None of this relies on what the child does.
 *
 * It needs x86-64, the host's kernel and ptrace. Call all of these from one thread. */
#pragma once

#include "base/file.h"

typedef struct Rewind Rewind;

/* `child` waits for its job. Returns NULL, and leaves it alone, if the system does not allow this.
 * Free with rewind_free(). */
Rewind *rewind_attach(pid_t child);

/* Lets it run to its first mark. These wait until it stops or ends, so another thread must hold it
 * to its limits. */
bool rewind_save(Rewind *rewind);

/* Returns NULL if there is no answer of at most `most` bytes; then ask no more. Free with
 * g_bytes_unref(). */
GBytes *rewind_ask(Rewind *rewind, const char *question, gsize most);

/* Kills the child. */
void rewind_free(Rewind *rewind);
