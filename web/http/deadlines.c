#include "web/http/deadlines.h"

#include <stdatomic.h>
#include <sys/socket.h>

struct Deadline {
    GList link;
    int socket;
    _Atomic gint64 time;
};

static GMutex lock;
static GQueue all;

Deadline *deadline_new(int socket)
{
    Deadline *deadline = g_new(Deadline, 1);
    *deadline = (Deadline){{.data = deadline}, socket, NO_DEADLINE};
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    g_queue_push_tail_link(&all, &deadline->link);
    return deadline;
}

void deadline_free(Deadline *deadline)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    g_queue_unlink(&all, &deadline->link);
    g_free(deadline);
}

void deadline_set(Deadline *deadline, gint64 time)
{
    deadline->time = time;
}

void deadlines_enforce(void)
{
    gint64 now = g_get_monotonic_time();
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    for (GList *link = all.head; link; link = link->next) {
        const Deadline *deadline = link->data;
        if (deadline->time < now)
            shutdown(deadline->socket, SHUT_RDWR);
    }
}
