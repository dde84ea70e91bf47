#include "sandbox/rewind.h"

#include <elf.h>
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sandbox/memory_image.h"
#include "sandbox/seal.h"

/* All the registers that a program can set. Another processor needs its own list. */
static const long REGISTER_SETS[] = {NT_PRSTATUS, NT_X86_XSTATE};
#define SETS G_N_ELEMENTS(REGISTER_SETS)
#define LARGEST_SET (16 * KIB)

#define AT_A_CALL (SIGTRAP | 0x80)

struct Rewind {
    pid_t child; /* 0 once it has ended */
    MemoryImage *memory;
    struct iovec question, registers[SETS];
    char saved[SETS][LARGEST_SET];
    bool was_asked;
};

/* Returns the signal that stopped it, or 0 if it has ended. */
static int wait_for_stop(Rewind *rewind)
{
    int status;
    if (TEMP_FAILURE_RETRY(waitpid(rewind->child, &status, __WALL)) > 0 && WIFSTOPPED(status))
        return WSTOPSIG(status);
    rewind->child = 0;
    return 0;
}

/* It then stands at the start or the end of a system call, unless this fails. */
static bool step(Rewind *rewind)
{
    return ptrace(PTRACE_SYSCALL, rewind->child, 0L, 0L) == 0 && wait_for_stop(rewind) == AT_A_CALL;
}

static bool is_at_a_mark(const Rewind *rewind, struct iovec *place)
{
    struct __ptrace_syscall_info call;
    if (ptrace(PTRACE_GET_SYSCALL_INFO, rewind->child, sizeof call, &call) <= 0 ||
        call.op != PTRACE_SYSCALL_INFO_ENTRY || call.entry.nr != SANDBOX_MARK_CALL ||
        call.entry.args[0] != SANDBOX_MARK)
        return false;
    *place = (struct iovec){(void *)call.entry.args[1], call.entry.args[2]}; /* NOLINT: not ours */
    return true;
}

Rewind *rewind_attach(pid_t child)
{
#ifndef __x86_64__
    return NULL;
#endif
    MemoryImage *memory = memory_image_open(child);
    if (!memory)
        return NULL;
    if (ptrace(PTRACE_SEIZE, child, 0L, (long)(PTRACE_O_TRACESYSGOOD | PTRACE_O_EXITKILL)) != 0) {
        memory_image_free(memory);
        return NULL;
    }
    Rewind *rewind = g_new(Rewind, 1);
    *rewind = (Rewind){child, .memory = memory};
    ptrace(PTRACE_INTERRUPT, child, 0L, 0L);
    wait_for_stop(rewind);
    return rewind;
}

bool rewind_save(Rewind *rewind)
{
    bool ok = rewind->child != 0;
    while (ok && !is_at_a_mark(rewind, &rewind->question))
        ok = step(rewind);
    ok = ok && step(rewind);
    for (gsize i = 0; ok && i < SETS; i++) {
        rewind->registers[i] = (struct iovec){rewind->saved[i], LARGEST_SET};
        ok =
            ptrace(PTRACE_GETREGSET, rewind->child, REGISTER_SETS[i], &rewind->registers[i]) == 0 &&
            rewind->registers[i].iov_len < LARGEST_SET;
    }
    return ok && memory_image_save(rewind->memory);
}

static bool restore(Rewind *rewind)
{
    bool ok = step(rewind);
    for (gsize i = 0; ok && i < SETS; i++)
        ok = ptrace(PTRACE_SETREGSET, rewind->child, REGISTER_SETS[i], &rewind->registers[i]) == 0;
    return ok && memory_image_restore(rewind->memory);
}

GBytes *rewind_ask(Rewind *rewind, const char *question, gsize most)
{
    struct iovec text = {(char *)question, strlen(question) + 1}, place;
    bool ok = !rewind->was_asked || restore(rewind);
    rewind->was_asked = true;
    if (!ok ||
        process_vm_writev(rewind->child, &text, 1, &rewind->question, 1, 0) !=
            (gssize)text.iov_len ||
        !step(rewind) || !is_at_a_mark(rewind, &place) || place.iov_len > most)
        return NULL;
    g_autofree char *answer = g_try_malloc0(place.iov_len + 1);
    struct iovec copy = {answer, place.iov_len};
    return answer && process_vm_readv(rewind->child, &copy, 1, &place, 1, 0) == (gssize)copy.iov_len
               ? g_bytes_new_take(g_steal_pointer(&answer), copy.iov_len)
               : NULL;
}

void rewind_free(Rewind *rewind)
{
    if (rewind->child)
        kill(rewind->child, SIGKILL);
    while (rewind->child)
        wait_for_stop(rewind);
    memory_image_free(rewind->memory);
    g_free(rewind);
}
