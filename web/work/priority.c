#include "web/work/priority.h"

#include <fcntl.h>
#include <string.h>
#include <sys/resource.h>

#include "base/file.h"
#include "web/http/counters.h"

#define NICENESS 15
#define BUSY_REQUESTS_PER_SECOND 300

/* The kernel's autogroup scheduling gives each session, and so each sandbox, a full share of the
 * processor, whatever niceness it has. Where that cannot be changed, requests are only slower. */
static void lower_session(pid_t pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/autogroup", pid);
    g_autoptr(GBytes) group = file_read(path, KIB, NULL);
    g_auto(Fd) fd =
        group && strstr(bytes_text(group), "nice 0") ? open(path, O_WRONLY | O_CLOEXEC) : -1;
    if (fd >= 0)
        fd_write_all(fd, G_STRINGIFY(NICENESS), strlen(G_STRINGIFY(NICENESS)));
}

static void lower(pid_t pid)
{
    setpriority(PRIO_PROCESS, pid, MAX(NICENESS, getpriority(PRIO_PROCESS, pid)));
    lower_session(pid);
    g_autofree char *path = g_strdup_printf("/proc/%d/task/%d/children", pid, pid);
    g_autoptr(GBytes) list = file_read(path, 64 * KIB, NULL);
    g_auto(GStrv) children = g_strsplit(list ? bytes_text(list) : "", " ", -1);
    for (char **child = children; *child && **child; child++)
        lower((pid_t)g_ascii_strtoll(*child, NULL, 10));
}

void priority_adjust(pid_t child, Traffic *last)
{
    Traffic now = {g_get_monotonic_time(), counters_request_count()};
    double seconds = (double)(now.time - last->time) / G_USEC_PER_SEC;
    if (last->time && (double)(now.requests - last->requests) > BUSY_REQUESTS_PER_SECOND * seconds)
        lower(child);
    *last = now;
}
