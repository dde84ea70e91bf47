/* The first program on gVisor's kernel. It does there what bubblewrap does on the host's, and then
 * becomes the job's program. Its standard input is the socket that sandbox/gvisor.h describes. */
#include <fcntl.h>
#include <sched.h>
#include <stdbool.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "sandbox/receive.h"

#define GUEST "/guest"
#define MOST_WORDS 256

static char text[256 * 1024];

/* The host's device would be a way past gVisor, so this is gVisor's own. */
static void make_dev_null(void)
{
    mode_t mask = umask(0);
    require(mount("tmpfs", GUEST "/dev", "tmpfs", MS_NOSUID | MS_NOEXEC, "mode=0555") == 0 &&
                mknod(GUEST "/dev/null", S_IFCHR | 0666, makedev(1, 3)) == 0,
            "gVisor: making /dev/null");
    umask(mask);
}

/* runsc maps only root to the host's user, so another could not write to /tmp. Root by another
 * name can, and loses every capability at exec. */
static void stop_being_root(void)
{
    static const char MAP[] = "1000 0 1\n";
    int fd = unshare(CLONE_NEWUSER) == 0 ? open("/proc/self/uid_map", O_WRONLY | O_CLOEXEC) : -1;
    require(fd >= 0 && write(fd, MAP, strlen(MAP)) == (ssize_t)strlen(MAP),
            "gVisor: becoming an ordinary user");
}

int main(void)
{
    bool is_job;
    size_t size = receive_job((struct iovec){text, sizeof text - 1}, &is_job);
    require(is_job, "gVisor: receiving the job");
    char *words[MOST_WORDS + 1] = {NULL}, **argv = NULL;
    for (size_t at = 0, count = 0; at < size; at += strlen(text + at) + 1, count++) {
        require(count < MOST_WORDS, "gVisor: too many arguments");
        if (argv || text[at])
            words[count] = text + at;
        else
            argv = words + count + 1;
    }
    require(argv && *argv, "gVisor: no program");

    make_dev_null();
    stop_being_root();
    /* This leaves gVisor's own /proc, /sys and /dev behind. */
    require(chroot(GUEST) == 0 && chdir("/tmp") == 0, "gVisor: changing the root");
    execve(*argv, argv, words);
    require(false, *argv);
}
