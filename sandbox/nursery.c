#include "sandbox/nursery.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "sandbox/watch.h"

struct Nursery {
    Bubblewrap sandbox;
    Fd socket;
    Fd complaints; /* what bubblewrap and the parent print */
    Watch *watch;  /* of the job that it has */
};

Nursery *nursery_start(const SandboxJob *job, GError **error)
{
    Fd ends[2] = {-1, -1};
    bool has_socket = socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0;
    g_auto(Fd) inside = ends[1];
    Nursery *nursery = g_new(Nursery, 1);
    *nursery = (Nursery){.socket = ends[0], .complaints = memfd_create("output", MFD_CLOEXEC)};
    SandboxJob parent = *job;
    parent.is_init = true; /* so that the kernel drops any signal that a child sends it */
    const Fd fds[] = {inside, nursery->complaints, nursery->complaints};
    if (has_socket && nursery->complaints >= 0
            ? bubblewrap_start(&parent, fds, G_N_ELEMENTS(fds), &nursery->sandbox, error)
            : sandbox_cannot_start(error))
        return nursery;
    nursery_free(nursery);
    return NULL;
}

static bool send_fds(Fd socket, const Fd child_fds[CHILD_FDS], Fd attachment)
{
    Fd fds[CHILD_FDS + 1] = {[CHILD_FDS] = attachment};
    memcpy(fds, child_fds, CHILD_FDS * sizeof(Fd));
    gsize size = (CHILD_FDS + (attachment >= 0)) * sizeof(Fd);
    union {
        struct cmsghdr header;
        char bytes[CMSG_SPACE(sizeof fds)];
    } control = {.bytes = {0}};
    control.header.cmsg_len = CMSG_LEN(size);
    control.header.cmsg_level = SOL_SOCKET;
    control.header.cmsg_type = SCM_RIGHTS;
    memcpy(control.bytes + CMSG_LEN(0), fds, size);
    struct msghdr message = {.msg_iov = &(struct iovec){&(char){0}, 1},
                             .msg_iovlen = 1,
                             .msg_control = control.bytes,
                             .msg_controllen = CMSG_SPACE(size)};
    /* A sandbox that has failed is found, and explained, by the watch. */
    return TEMP_FAILURE_RETRY(sendmsg(socket, &message, MSG_NOSIGNAL)) == 1 || errno == EPIPE ||
           errno == ECONNRESET;
}

bool nursery_submit(Nursery *nursery, const SandboxJob *job, Fd attachment, GError **error)
{
    g_autoptr(Watch) watch = watch_new(job, &nursery->sandbox, error);
    if (!watch)
        return false;
    watch->pipes[CHANNEL_STATUS] = fcntl(nursery->socket, F_DUPFD_CLOEXEC, 0);
    if (watch->pipes[CHANNEL_STATUS] < 0 ||
        !send_fds(nursery->socket, watch->child_fds, attachment))
        return sandbox_cannot_start(error);
    watch_begin(watch);
    nursery->watch = g_steal_pointer(&watch);
    return true;
}

gsize nursery_wait(Nursery *const *nurseries, gsize count)
{
    g_autofree Watch **watches = g_new(Watch *, count);
    for (gsize i = 0; i < count; i++)
        watches[i] = nurseries[i] ? nurseries[i]->watch : NULL;
    return watch_until_one_ends(watches, count);
}

static void add_complaints(const Nursery *nursery, GString *errors)
{
    char text[8 * KIB];
    ssize_t got = pread(nursery->complaints, text, sizeof text, 0);
    g_string_append_len(errors, text, MAX(got, 0));
}

SandboxOutcome *nursery_collect(Nursery *nursery, GError **error)
{
    g_autoptr(Watch) watch = g_steal_pointer(&nursery->watch);
    const GString *message = watch->received[CHANNEL_STATUS];
    NurseryReport report = {.is_spent = true};
    if (message->len == sizeof report) {
        memcpy(&report, message->str, sizeof report);
        if (report.is_spent || watch->is_killed || !watch->is_sealed) {
            nursery_stop(nursery);
            bubblewrap_wait(&nursery->sandbox);
        }
    } else {
        report.status = bubblewrap_wait(&nursery->sandbox); /* the parent has gone */
    }
    if (!watch->is_sealed)
        add_complaints(nursery, watch->received[CHANNEL_ERRORS]);
    return watch_conclude(watch, report.status, error);
}

bool nursery_is_alive(const Nursery *nursery)
{
    /* Between jobs, only the end of the socket makes it readable. */
    struct pollfd wait = {.fd = nursery->socket, .events = POLLIN};
    return nursery->sandbox.pid > 0 && poll(&wait, 1, 0) == 0;
}

void nursery_stop(Nursery *nursery)
{
    if (nursery->sandbox.pid > 0)
        bubblewrap_kill(&nursery->sandbox);
}

void nursery_free(Nursery *nursery)
{
    nursery_stop(nursery);
    if (nursery->sandbox.pid > 0)
        bubblewrap_wait(&nursery->sandbox);
    g_clear_pointer(&nursery->watch, watch_free);
    fd_clear(&nursery->socket);
    fd_clear(&nursery->complaints);
    g_free(nursery);
}
