#include "web/executor/job_queue.h"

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

struct JobQueue {
    Runner *runner;
    GMutex lock;
    GCond has_news;
    GQueue waiting;
    bool is_closed;
};

static void work(int slot, void *user)
{
    JobQueue *queue = user;
    g_mutex_lock(&queue->lock);
    while (!queue->is_closed) {
        Turn *turn = g_queue_pop_head(&queue->waiting);
        if (!turn) {
            g_cond_wait(&queue->has_news, &queue->lock);
            continue;
        }
        g_mutex_unlock(&queue->lock);
        turn->answer = runner_do(queue->runner, slot, turn->job_request, turn->bars, &turn->stop,
                                 &turn->error);
        g_mutex_lock(&queue->lock);
        turn->is_done = true;
        g_cond_signal(&turn->done);
    }
    g_mutex_unlock(&queue->lock);
}

JobQueue *job_queue_open(Runner *runner, GError **error)
{
    JobQueue *queue = g_new0(JobQueue, 1);
    queue->runner = runner;
    g_mutex_init(&queue->lock);
    g_cond_init(&queue->has_news);
    if (runner_start(runner, work, queue, error))
        return queue;
    job_queue_free(queue);
    return NULL;
}

void job_queue_close(JobQueue *queue)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&queue->lock);
    queue->is_closed = true;
    g_cond_broadcast(&queue->has_news);
}

void job_queue_free(JobQueue *queue)
{
    job_queue_close(queue);
    runner_join(queue->runner);
    g_cond_clear(&queue->has_news);
    g_mutex_clear(&queue->lock);
    g_free(queue);
}

GBytes *job_queue_ask(JobQueue *queue, const JobRequest *job_request, GBytes *bars, int socket,
                      GError **error)
{
    Turn turn = {.job_request = job_request, .bars = bars};
    g_cond_init(&turn.done);
    gint64 deadline = g_get_monotonic_time() + LONGEST_WAIT_US;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&queue->lock);
    g_queue_push_tail(&queue->waiting, &turn);
    g_cond_signal(&queue->has_news);
    while (!turn.is_done) {
        if (queue->is_closed || socket_has_hung_up(socket, 0))
            turn.stop = true;
        if ((turn.stop || g_get_monotonic_time() > deadline) &&
            g_queue_remove(&queue->waiting, &turn))
            break;
        g_cond_wait_until(&turn.done, &queue->lock, g_get_monotonic_time() + CHECK_US);
    }
    g_cond_clear(&turn.done);
    if (turn.error && !turn.stop)
        g_propagate_error(error, g_steal_pointer(&turn.error));
    g_clear_error(&turn.error);
    return turn.answer;
}
