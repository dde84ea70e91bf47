/* Takes a job's descriptors, inside the sandbox. Needs only libc. */
#pragma once

#include <fcntl.h>
#include <stdbool.h>
#include <string.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <unistd.h>

#include "sandbox/require.h"
#include "sandbox/seal.h"

/* Takes a message from the socket that is standard input, and puts its descriptors at 0, 1 and so
 * on. Returns the size of the text, or 0 if the sender has gone. */
static inline size_t receive_job(struct iovec text, bool *has_descriptors)
{
    int fds[MOST_SENT_FDS];
    union {
        struct cmsghdr header;
        char bytes[CMSG_SPACE(sizeof fds)];
    } control = {.bytes = {0}};
    struct msghdr message = {.msg_iov = &text,
                             .msg_iovlen = 1,
                             .msg_control = control.bytes,
                             .msg_controllen = sizeof control.bytes};
    ssize_t size = recvmsg(STDIN_FILENO, &message, 0);
    *has_descriptors = size > 0 && CMSG_FIRSTHDR(&message);
    if (!*has_descriptors)
        return size > 0 ? size : 0;
    require(!(message.msg_flags & (MSG_TRUNC | MSG_CTRUNC)) &&
                control.header.cmsg_type == SCM_RIGHTS,
            "receiving a job");
    int count = (int)((control.header.cmsg_len - CMSG_LEN(0)) / sizeof *fds);
    memcpy(fds, control.bytes + CMSG_LEN(0), sizeof fds);
    int highest = 0;
    for (int i = 0; i < count; i++) {
        highest = MAX(highest, fds[i]);
        fds[i] = fcntl(fds[i], F_DUPFD, count);
        highest = MAX(highest, fds[i]);
    }
    for (int i = 0; i < count; i++)
        require(dup2(fds[i], i) == i, "placing a job's descriptor");
    for (int fd = count; fd <= highest; fd++)
        close(fd);
    return size;
}
