#include "jobs/batch/worker.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/log.h"
#include "jobs/batch/work.h"
#include "pipeline/model/token_meter.h"
#include "store/store.h"

/* An item is at most a line, whose every byte JSON may spell with six. */
#define LARGEST_MESSAGE (128 * KIB)

/* In the child, the way to its parent. */
static Worker parent;

void worker_send(const Worker *worker, const json_t *message)
{
    g_autofree char *text = json_dumps(message, JSON_COMPACT);
    TEMP_FAILURE_RETRY(send(worker->channel, text, strlen(text), MSG_NOSIGNAL));
}

json_t *worker_receive(const Worker *worker)
{
    g_autofree char *text = g_malloc(LARGEST_MESSAGE);
    ssize_t size = TEMP_FAILURE_RETRY(recv(worker->channel, text, LARGEST_MESSAGE, 0));
    return size > 0 ? json_loadb(text, size, 0, NULL) : NULL;
}

/* Takes `message`. */
static void tell(const char *type, json_t *message)
{
    json_object_set_new(message, "type", json_string(type));
    worker_send(&parent, message);
    json_decref(message);
}

/* The steps of several runs at once would be unreadable, so they are not shown. */
static void tell_run(const char *type, const char *label, const char *text G_GNUC_UNUSED)
{
    if (g_str_equal(type, "run"))
        tell("run", json_pack("{s:s}", "run", label));
}

static bool ask_to_spend(gint64 most, gint64 likely, GError **error)
{
    tell("ask", json_pack("{s:I, s:I}", "most", (json_int_t)most, "likely", (json_int_t)likely));
    g_autoptr(json_t) reply = worker_receive(&parent);
    const char *refusal = reply ? json_get_string(reply, "refusal") : "the batch has ended";
    return !refusal || error_set(error, ERROR_UNAVAILABLE, "%s", refusal);
}

static void tell_spent(gint64 tokens)
{
    tell("spent", json_pack("{s:I}", "tokens", (json_int_t)tokens));
}

/* In a session of its own, so that Ctrl-C reaches only the parent, which knows who awaits an answer
 * that is paid for. */
static bool part_from(pid_t parent_pid)
{
    signal(SIGINT, SIG_DFL);
    signal(SIGTERM, SIG_DFL);
    return setsid() > 0 && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent_pid;
}

static void serve(const Setup *setup)
{
    static const MeterGuard GUARD = {ask_to_spend, tell_spent};
    meter_set_guard(&GUARD);
    log_listen(tell_run);
    store_keep_open();
    for (json_t *item; (item = worker_receive(&parent)); json_decref(item))
        tell("end", work_on(item, setup));
    store_close();
}

bool worker_start(Worker *worker, const Setup *setup, GError **error)
{
    Fd ends[2] = {-1, -1};
    pid_t parent_pid = getpid();
    fflush(NULL);
    pid_t pid = socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0 ? fork() : -1;
    fd_clear(&ends[pid == 0 ? 0 : 1]);
    if (pid == 0) {
        parent = (Worker){parent_pid, ends[1]};
        if (part_from(parent_pid))
            serve(setup);
        exit(0);
    }
    if (pid < 0) {
        fd_clear(&ends[0]);
        return error_set(error, ERROR_UNAVAILABLE, "cannot start a job: %s\nlower --jobs",
                         g_strerror(errno));
    }
    *worker = (Worker){pid, ends[0]};
    return true;
}

/* Closing would not do, as younger workers hold copies of the descriptor. */
void worker_dismiss(const Worker *worker)
{
    if (worker->pid)
        shutdown(worker->channel, SHUT_WR);
}

int worker_end(Worker *worker, bool kills)
{
    int status = 0;
    if (!worker->pid)
        return status;
    if (kills)
        kill(worker->pid, SIGKILL);
    worker_dismiss(worker);
    TEMP_FAILURE_RETRY(waitpid(worker->pid, &status, 0));
    fd_clear(&worker->channel);
    worker->pid = 0;
    return status;
}
