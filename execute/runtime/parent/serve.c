/* The warm parent, which forks a fresh child for each job. See sandbox/fork_server.h.
 *
 * It never holds a job, a bar or a result, so a child finds nothing of another in its memory. It
 * runs no Python between forks, as each page that it wrote would be copied. Python needs no word of
 * the fork, since there is one thread, and a backtest seeds its own random numbers. */
#include <Python.h>

#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "execute/runtime/parent/heap.h"
#include "sandbox/receive.h"

#define CHANNEL STDIN_FILENO

/* Returns only in a child, which then has a job's descriptors and is sealed. */
void serve(void);

/* See sandbox/rewind.h. */
void mark(const void *address, size_t size);

/* A message without descriptors asks who this is. */
static void take_job(void)
{
    for (bool is_job = false; !is_job;) {
        if (receive_job((struct iovec){&(char){0}, 1}, &is_job) == 0)
            _exit(0);
        require(is_job || send(CHANNEL, "", 1, MSG_NOSIGNAL) == 1, "answering");
    }
}

static bool is_same_folder(const struct stat *a, const struct stat *b)
{
    return a->st_mtim.tv_sec == b->st_mtim.tv_sec && a->st_mtim.tv_nsec == b->st_mtim.tv_nsec &&
           a->st_size == b->st_size && a->st_nlink == b->st_nlink;
}

void serve(void)
{
    struct stat fresh, now;
    (void)signal(SIGINT, SIG_DFL); /* PID 1 gets only the signals that it handles */
    /* So that any change shows, however soon it comes. */
    require(utimensat(AT_FDCWD, "/tmp", (struct timespec[2]){0}, 0) == 0 &&
                stat("/tmp", &fresh) == 0,
            "/tmp");
    heap_tidy();
    for (pid_t child; (child = fork()) != 0;) {
        int status;
        require(child > 0 && waitpid(child, &status, 0) == child, "forking");
        ForkServerReport report = {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                                   stat("/tmp", &now) != 0 || !is_same_folder(&fresh, &now)};
        if (send(CHANNEL, &report, sizeof report, MSG_NOSIGNAL) != sizeof report || report.is_spent)
            _exit(0);
    }
    take_job();
    sandbox_seal();
}

void mark(const void *address, size_t size)
{
    syscall(SANDBOX_MARK_CALL, SANDBOX_MARK, address, size);
}
