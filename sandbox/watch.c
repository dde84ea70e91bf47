#include "sandbox/watch.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/statfs.h>
#include <unistd.h>

#include "sandbox/diagnose.h"
#include "sandbox/policy.h"

#define KEPT_HALF (500 * KIB)
#define CHECK_INTERVAL_MS 50

/* So that a child that prints much seldom has to wait for rbi. */
#define PIPE_SIZE (256 * KIB)

static gint64 seconds_from_now(double seconds)
{
    return g_get_monotonic_time() + (gint64)(seconds * G_USEC_PER_SEC);
}

static Fd file_of(GBytes *bytes)
{
    gsize size = 0;
    const void *data = bytes ? g_bytes_get_data(bytes, &size) : NULL;
    return fd_sealed(&data, 1, size);
}

static bool open_pipe(Watch *watch, Channel channel, int child_fd)
{
    Fd ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    watch->pipes[channel] = ends[0];
    watch->child_fds[child_fd] = ends[1];
    if (channel != CHANNEL_ERRORS)
        fcntl(ends[0], F_SETPIPE_SZ, PIPE_SIZE);
    return true;
}

Watch *watch_new(const SandboxJob *job, Bubblewrap *sandbox, GError **error)
{
    g_autoptr(Watch) watch = g_new(Watch, 1);
    *watch = (Watch){job->limits,
                     job->max_result,
                     job->stop,
                     sandbox,
                     .child_fds = {-1, -1, -1, -1, -1},
                     .pipes = {-1, -1, -1, -1}};
    for (Channel channel = 0; channel < CHANNEL_COUNT; channel++)
        watch->received[channel] = g_string_new(NULL);

    SealPolicy policy;
    if (!policy_build(&policy, &job->limits, error))
        return NULL;
    Fd *fds = watch->child_fds;
    bool is_open =
        (fds[STDIN_FILENO] = file_of(job->input)) >= 0 &&
        (fds[SANDBOX_POLICY_FD] = fd_sealed(&(const void *){&policy}, 1, sizeof policy)) >= 0 &&
        open_pipe(watch, CHANNEL_OUTPUT, STDOUT_FILENO) &&
        open_pipe(watch, CHANNEL_ERRORS, STDERR_FILENO) &&
        open_pipe(watch, CHANNEL_RESULT, SANDBOX_RESULT_FD);
    return is_open || sandbox_cannot_start(error) ? g_steal_pointer(&watch) : NULL;
}

static void close_child_fds(Watch *watch)
{
    for (int fd = 0; fd < CHILD_FDS; fd++)
        fd_clear(&watch->child_fds[fd]);
}

void watch_begin(Watch *watch)
{
    close_child_fds(watch);
    watch->deadline = seconds_from_now(START_SECONDS);
}

/* Drops the middle of text that has grown past `slack` more than is kept. */
static void drop_middle(GString *text, gsize slack)
{
    if (text->len > 2 * KEPT_HALF + slack)
        g_string_erase(text, KEPT_HALF, (gssize)(text->len - 2 * KEPT_HALF));
}

static void receive(Watch *watch, Channel channel)
{
    char chunk[64 * KIB];
    ssize_t got = TEMP_FAILURE_RETRY(read(watch->pipes[channel], chunk, sizeof chunk));
    if (got <= 0 || channel == CHANNEL_STATUS)
        fd_clear(&watch->pipes[channel]);
    if (got <= 0)
        return;
    gssize skipped = 0;
    if (channel == CHANNEL_RESULT && !watch->is_sealed && chunk[0] == SANDBOX_SEALED) {
        watch->is_sealed = true;
        watch->deadline = seconds_from_now(watch->limits.of[LIMIT_TIME]);
        skipped = 1;
    }
    watch->totals[channel] += got - skipped;
    g_string_append_len(watch->received[channel], chunk + skipped, got - skipped);
    if (channel != CHANNEL_RESULT)
        drop_middle(watch->received[channel], MIB);
}

/* A tmpfs caps bytes but not files, and each empty file costs the kernel memory. */
static double count_tmp_files(Watch *watch)
{
    if (!watch->is_sealed || g_get_monotonic_time() < watch->next_count)
        return 0;
    watch->next_count = seconds_from_now(CHECK_INTERVAL_MS / 2e3);
    g_autofree char *path =
        g_strdup_printf("/proc/%d/root/tmp", bubblewrap_first_process(watch->sandbox));
    struct statfs status;
    /* One of the inodes is /tmp itself. */
    return statfs(path, &status) == 0 ? (double)(status.f_files - status.f_ffree) - 1 : 0;
}

static Limit find_exceeded_limit(Watch *watch)
{
    const double *of = watch->limits.of;
    gsize printed = watch->totals[CHANNEL_OUTPUT] + watch->totals[CHANNEL_ERRORS];
    if (g_get_monotonic_time() > watch->deadline || (watch->stop && *watch->stop))
        return LIMIT_TIME;
    if ((double)printed > of[LIMIT_OUTPUT] * MIB)
        return LIMIT_OUTPUT;
    if (count_tmp_files(watch) > of[LIMIT_TMP_FILES])
        return LIMIT_TMP_FILES;
    return LIMIT_COUNT;
}

static void enforce_limits(Watch *watch)
{
    watch->limit = find_exceeded_limit(watch);
    if (watch->limit != LIMIT_COUNT)
        watch->end = SANDBOX_HIT_LIMIT;
    else if (watch->totals[CHANNEL_RESULT] > watch->max_result)
        watch->end = SANDBOX_RESULT_TOO_LARGE;
    else
        return;
    bubblewrap_kill(watch->sandbox);
    watch->is_killed = true;
    /* Dying takes a moment, and nothing that it writes meanwhile counts. */
    for (Channel channel = 0; channel < CHANNEL_STATUS; channel++)
        fd_clear(&watch->pipes[channel]);
}

static bool has_ended(const Watch *watch)
{
    for (Channel channel = 0; channel < CHANNEL_COUNT; channel++)
        if (watch->pipes[channel] >= 0)
            return false;
    return true;
}

gsize watch_until_one_ends(Watch *const *watches, gsize count)
{
    g_autofree struct pollfd *waits = g_new(struct pollfd, count * CHANNEL_COUNT);
    for (;;) {
        for (gsize i = 0; i < count; i++) {
            if (watches[i] && has_ended(watches[i]))
                return i;
            for (Channel channel = 0; channel < CHANNEL_COUNT; channel++)
                waits[i * CHANNEL_COUNT + channel] =
                    (struct pollfd){watches[i] ? watches[i]->pipes[channel] : -1, POLLIN, 0};
        }
        poll(waits, count * CHANNEL_COUNT, CHECK_INTERVAL_MS);
        for (gsize i = 0; i < count; i++) {
            for (Channel channel = 0; watches[i] && channel < CHANNEL_COUNT; channel++)
                if (waits[i * CHANNEL_COUNT + channel].revents)
                    receive(watches[i], channel);
            if (watches[i] && !watches[i]->is_killed)
                enforce_limits(watches[i]);
        }
    }
}

static GBytes *take_printed(Watch *watch, Channel channel)
{
    GString *text = g_steal_pointer(&watch->received[channel]);
    drop_middle(text, 0);
    if (watch->totals[channel] > text->len) {
        g_autofree char *note = g_strdup_printf("\n[rbi left out %zu bytes here]\n",
                                                watch->totals[channel] - text->len);
        g_string_insert(text, KEPT_HALF, note);
    }
    return g_string_free_to_bytes(text);
}

SandboxOutcome *watch_conclude(Watch *watch, int status, GError **error)
{
    if (!watch->is_sealed) {
        g_autofree char *message = sandbox_diagnose(
            watch->is_killed ? "it took over " G_STRINGIFY(START_SECONDS) " s to start"
                             : watch->received[CHANNEL_ERRORS]->str,
            "/");
        return error_null(error, ERROR_UNAVAILABLE, "%s", message);
    }
    bool is_out_of_cpu = watch->end == SANDBOX_EXITED && status == 128 + SIGXCPU;
    SandboxOutcome *outcome = g_new(SandboxOutcome, 1);
    *outcome = (SandboxOutcome){
        .end = is_out_of_cpu ? SANDBOX_HIT_LIMIT : watch->end,
        .status = status,
        .limit = is_out_of_cpu ? LIMIT_CPU : watch->limit,
        .kernel = watch->sandbox->kernel,
        .result = g_string_free_to_bytes(g_steal_pointer(&watch->received[CHANNEL_RESULT])),
        .output = take_printed(watch, CHANNEL_OUTPUT),
        .errors = take_printed(watch, CHANNEL_ERRORS),
    };
    return outcome;
}

void watch_free(Watch *watch)
{
    close_child_fds(watch);
    for (Channel channel = 0; channel < CHANNEL_COUNT; channel++) {
        fd_clear(&watch->pipes[channel]);
        if (watch->received[channel])
            g_string_free(watch->received[channel], TRUE);
    }
    g_free(watch);
}
