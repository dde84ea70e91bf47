#include "sandbox/fork_server.h"

#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "sandbox/descriptors.h"
#include "sandbox/seal.h"
#include "sandbox/watch.h"

struct ForkServer {
    Bubblewrap sandbox;
    Fd socket;
    Fd complaints; /* what bubblewrap and the parent print */
    Watch *watch;  /* of the job that it has */
};

ForkServer *fork_server_start(const SandboxJob *job, GError **error)
{
    Fd ends[2] = {-1, -1};
    bool has_socket = socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0;
    g_auto(Fd) inside = ends[1];
    ForkServer *server = g_new(ForkServer, 1);
    *server = (ForkServer){.socket = ends[0], .complaints = memfd_create("output", MFD_CLOEXEC)};
    SandboxJob parent = *job;
    parent.is_init = true; /* so that the kernel drops any signal that a child sends it */
    const Fd fds[] = {inside, server->complaints, server->complaints};
    if (has_socket && server->complaints >= 0
            ? bubblewrap_start(&parent, fds, G_N_ELEMENTS(fds), &server->sandbox, error)
            : sandbox_cannot_start(error))
        return server;
    fork_server_free(server);
    return NULL;
}

static bool send_fds(Fd socket, const Fd child_fds[CHILD_FDS], Fd attachment)
{
    Fd fds[CHILD_FDS + 1] = {[CHILD_FDS] = attachment};
    memcpy(fds, child_fds, CHILD_FDS * sizeof(Fd));
    return descriptors_send(socket, fds, CHILD_FDS + (attachment >= 0), "", 1);
}

bool fork_server_submit(ForkServer *server, const SandboxJob *job, Fd attachment, GError **error)
{
    g_autoptr(Watch) watch = watch_new(job, &server->sandbox, error);
    if (!watch)
        return false;
    watch->pipes[CHANNEL_STATUS] = fcntl(server->socket, F_DUPFD_CLOEXEC, 0);
    if (watch->pipes[CHANNEL_STATUS] < 0 || !send_fds(server->socket, watch->child_fds, attachment))
        return sandbox_cannot_start(error);
    watch_begin(watch);
    server->watch = g_steal_pointer(&watch);
    return true;
}

pid_t fork_server_find_child(ForkServer *server)
{
    union {
        struct cmsghdr header;
        char bytes[CMSG_SPACE(sizeof(struct ucred))];
    } control = {.bytes = {0}};
    struct msghdr message = {.msg_iov = &(struct iovec){&(char){0}, 1},
                             .msg_iovlen = 1,
                             .msg_control = control.bytes,
                             .msg_controllen = sizeof control};
    Fd socket = server->socket;
    struct ucred sender = {0};
    if (setsockopt(socket, SOL_SOCKET, SO_PASSCRED, &(int){1}, sizeof(int)) != 0)
        return 0;
    if (send(socket, "", 1, MSG_NOSIGNAL) == 1 &&
        TEMP_FAILURE_RETRY(poll(&(struct pollfd){socket, POLLIN, 0}, 1, START_SECONDS * 1000)) >
            0 &&
        recvmsg(socket, &message, MSG_TRUNC) == 1)
        memcpy(&sender, control.bytes + CMSG_LEN(0), sizeof sender);
    if (sender.pid == 0) {
        fork_server_stop(server);
        bubblewrap_wait(&server->sandbox);
    }
    return sender.pid;
}

gsize fork_server_wait(ForkServer *const *servers, gsize count)
{
    g_autofree Watch **watches = g_new(Watch *, count);
    for (gsize i = 0; i < count; i++)
        watches[i] = servers[i] ? servers[i]->watch : NULL;
    return watch_until_one_ends(watches, count);
}

static void add_complaints(const ForkServer *server, GString *errors)
{
    char text[8 * KIB];
    ssize_t got = pread(server->complaints, text, sizeof text, 0);
    g_string_append_len(errors, text, MAX(got, 0));
}

SandboxOutcome *fork_server_collect(ForkServer *server, GError **error)
{
    g_autoptr(Watch) watch = g_steal_pointer(&server->watch);
    const GString *message = watch->received[CHANNEL_STATUS];
    ForkServerReport report = {.is_spent = true};
    if (message->len == sizeof report) {
        memcpy(&report, message->str, sizeof report);
        if (report.is_spent || watch->is_killed || !watch->is_sealed) {
            fork_server_stop(server);
            bubblewrap_wait(&server->sandbox);
        }
    } else {
        report.status = bubblewrap_wait(&server->sandbox); /* the parent has gone */
    }
    if (!watch->is_sealed)
        add_complaints(server, watch->received[CHANNEL_ERRORS]);
    return watch_conclude(watch, report.status, error);
}

bool fork_server_is_alive(const ForkServer *server)
{
    /* Between jobs, only the end of the socket makes it readable. */
    struct pollfd wait = {.fd = server->socket, .events = POLLIN};
    return server->sandbox.pid > 0 && poll(&wait, 1, 0) == 0;
}

void fork_server_stop(ForkServer *server)
{
    if (server->sandbox.pid > 0)
        bubblewrap_kill(&server->sandbox);
}

void fork_server_free(ForkServer *server)
{
    fork_server_stop(server);
    if (server->sandbox.pid > 0)
        bubblewrap_wait(&server->sandbox);
    g_clear_pointer(&server->watch, watch_free);
    fd_clear(&server->socket);
    fd_clear(&server->complaints);
    g_free(server);
}
