#include "web/executor/desk.h"

#include "web/http/daemon.h"

/* So that a caller can tell a busy executor from one that hangs. */
#define LONGEST_WAIT_US (30 * G_TIME_SPAN_SECOND)
#define CHECK_US 100000

typedef struct {
    const JobRequest *job_request;
    GBytes *bars, *answer;
    GError *error;
    atomic_bool stop;
    bool is_done;
    GCond done;
} Turn;

struct Desk {
    Runner *runner;
    GMutex lock;
    GCond has_news;
    GQueue waiting;
    bool is_closed;
};

static void work(int slot, void *user)
{
    Desk *desk = user;
    g_mutex_lock(&desk->lock);
    while (!desk->is_closed) {
        Turn *turn = g_queue_pop_head(&desk->waiting);
        if (!turn) {
            g_cond_wait(&desk->has_news, &desk->lock);
            continue;
        }
        g_mutex_unlock(&desk->lock);
        turn->answer =
            runner_do(desk->runner, slot, turn->job_request, turn->bars, &turn->stop, &turn->error);
        g_mutex_lock(&desk->lock);
        turn->is_done = true;
        g_cond_signal(&turn->done);
    }
    g_mutex_unlock(&desk->lock);
}

Desk *desk_open(Runner *runner, GError **error)
{
    Desk *desk = g_new0(Desk, 1);
    desk->runner = runner;
    g_mutex_init(&desk->lock);
    g_cond_init(&desk->has_news);
    if (runner_start(runner, work, desk, error))
        return desk;
    desk_free(desk);
    return NULL;
}

void desk_close(Desk *desk)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&desk->lock);
    desk->is_closed = true;
    g_cond_broadcast(&desk->has_news);
}

void desk_free(Desk *desk)
{
    desk_close(desk);
    runner_join(desk->runner);
    g_cond_clear(&desk->has_news);
    g_mutex_clear(&desk->lock);
    g_free(desk);
}

GBytes *desk_ask(Desk *desk, const JobRequest *job_request, GBytes *bars, int socket,
                 GError **error)
{
    Turn turn = {.job_request = job_request, .bars = bars};
    g_cond_init(&turn.done);
    gint64 deadline = g_get_monotonic_time() + LONGEST_WAIT_US;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&desk->lock);
    g_queue_push_tail(&desk->waiting, &turn);
    g_cond_signal(&desk->has_news);
    while (!turn.is_done) {
        if (desk->is_closed || socket_has_hung_up(socket, 0))
            turn.stop = true;
        if ((turn.stop || g_get_monotonic_time() > deadline) &&
            g_queue_remove(&desk->waiting, &turn))
            break;
        g_cond_wait_until(&turn.done, &desk->lock, g_get_monotonic_time() + CHECK_US);
    }
    g_cond_clear(&turn.done);
    if (turn.error && !turn.stop)
        g_propagate_error(error, g_steal_pointer(&turn.error));
    g_clear_error(&turn.error);
    return turn.answer;
}
