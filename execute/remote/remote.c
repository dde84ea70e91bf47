#include "execute/remote/remote.h"

#include <string.h>

#include "base/elapsed.h"
#include "base/log.h"
#include "execute/harness/job.h"
#include "execute/harness/python.h"
#include "execute/remote/transport.h"
#include "market/snapshot.h"

/* Enough are under way that no slot waits for its next, and so few that a sweep does not hold up
 * everyone else's backtests. */
#define UNDER_WAY_PER_SLOT 2
#define MOST_UNDER_WAY 64

#define MOST_BARS_REQUESTS 5
#define PAUSE_US 200000

#define NO_MACHINE "no machine is there to run the backtest\ntell the server's operator"

typedef struct {
    const BacktestJob *job;
    const Variation *variations; /* NULL for the job itself */
    gsize count, sent;
    RemoteSettings *settings;
    Transport *transport;
    GPtrArray *parcels; /* under way */
    char *bars_sha256;  /* the job's */
    json_t *runtime;    /* this machine's versions */
    gsize slots;        /* as the last answer gave them */
} Dispatch;

static void parcel_free(void *data)
{
    Parcel *parcel = data;
    g_bytes_unref(parcel->job_request);
    g_free(parcel->bars_sha256);
    g_free(parcel);
}

static void dispatch_free(Dispatch *dispatch)
{
    dispatch->transport->free(dispatch->transport);
    g_ptr_array_unref(dispatch->parcels);
    remote_settings_free(dispatch->settings);
    json_decref(dispatch->runtime);
    g_free(dispatch->bars_sha256);
    g_free(dispatch);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dispatch, dispatch_free)

static bool check_size(const Bars *bars, GError **error)
{
    const Universe *universe = bars->universe;
    /* A member's description takes less room than 64 numbers. */
    gsize of_members =
        universe ? universe_count(universe) * (universe->field_count * bars->count + 64) : 0;
    gsize words = bars->count * (bars->column_count + 1) + of_members;
    return words * sizeof(double) <= LARGEST_BARS - MIB ||
           error_set(error, ERROR_INPUT,
                     "%zu bars are more than the %zu MiB that can go to another machine\n"
                     "use fewer, or unset RBI_QUEUE and RBI_EXECUTOR to run them here",
                     bars->count, LARGEST_BARS / MIB - 1);
}

static Dispatch *dispatch_new(const BacktestJob *job, const Variation *variations, gsize count,
                              GError **error)
{
    RemoteSettings *settings = check_size(job->bars, error) ? remote_settings_read(error) : NULL;
    if (!settings)
        return NULL;
    Dispatch *dispatch = g_new(Dispatch, 1);
    *dispatch =
        (Dispatch){job,
                   variations,
                   count,
                   .settings = settings,
                   .transport = settings->redis ? transport_via_redis(settings)
                                                : transport_via_executor(settings, &job->limits),
                   .runtime = python_versions(NULL),
                   .parcels = g_ptr_array_new_with_free_func(parcel_free),
                   .bars_sha256 = g_strdup(job->bars_sha256) ?: snapshot_hash(job->bars)};
    return dispatch;
}

static const Variation *variation_at(const Dispatch *dispatch, gsize index)
{
    return dispatch->variations ? &dispatch->variations[index] : NULL;
}

static bool send_next(Dispatch *dispatch, GError **error)
{
    const Variation *variation = variation_at(dispatch, dispatch->sent);
    const Bars *bars = variation_source(dispatch->job, variation);
    Parcel *parcel = g_new(Parcel, 1);
    *parcel = (Parcel){dispatch->sent++, .bars = bars,
                       .bars_sha256 = bars == dispatch->job->bars ? g_strdup(dispatch->bars_sha256)
                                                                  : snapshot_hash(bars)};
    g_ptr_array_add(dispatch->parcels, parcel);
    parcel->job_request = job_request_write(dispatch->job, variation, parcel->bars_sha256, error);
    if (parcel->job_request)
        dispatch->transport->send(dispatch->transport, parcel);
    return parcel->job_request != NULL;
}

static bool top_up(Dispatch *dispatch, GError **error)
{
    gsize slots = MAX(MAX(dispatch->transport->slots, dispatch->slots), 1);
    while (dispatch->sent < dispatch->count &&
           dispatch->parcels->len < MIN(UNDER_WAY_PER_SLOT * slots, MOST_UNDER_WAY))
        if (!send_next(dispatch, error))
            return false;
    return true;
}

/* When the other side was first and last found to be away; 0 if it is not. */
typedef struct {
    gint64 first, last;
} Absence;

static void tell_of_wait(const RemoteSettings *settings, const GError *cause)
{
    if (settings->log)
        settings->log("waiting for another machine", cause);
    const char *shown = settings->log ? NO_MACHINE : cause->message;
    log_step("wait", "%.*s", (int)strcspn(shown, "\n"), shown);
}

/* `asked` is when the call that failed began. */
static bool outlast(const RemoteSettings *settings, const GError *cause, gint64 asked,
                    Absence *absence, GError **error)
{
    if (cause->domain == UNSERVED_ERROR || !(is_absence(cause) || settings->log))
        return (g_propagate_error(error, g_error_copy(cause)), false);
    if (!absence->first)
        tell_of_wait(settings, cause);
    *absence = (Absence){absence->first ?: asked, g_get_monotonic_time()};
    if (seconds_since(absence->first) > settings->wait)
        return error_set(error, ERROR_UNAVAILABLE, "%s",
                         settings->log ? NO_MACHINE : cause->message);
    g_usleep(is_absence(cause) ? PAUSE_US : G_USEC_PER_SEC);
    return true;
}

static GBytes *receive(Dispatch *dispatch, Parcel **parcel, GError **error)
{
    Absence absence = {0};
    while (top_up(dispatch, error)) {
        g_autoptr(GError) cause = NULL;
        gint64 asked = g_get_monotonic_time();
        GBytes *message = dispatch->transport->receive(dispatch->transport, parcel, &cause);
        if (message || (cause && !outlast(dispatch->settings, cause, asked, &absence, error)))
            return message;
        if (!cause && seconds_since(absence.last) >= dispatch->transport->quiet_seconds)
            absence.first = 0;
    }
    return NULL;
}

/* A check compares backtests to the last digits, so all must use the same packages. Python itself
 * is the system's, and may differ. */
static bool check_runtime(const Dispatch *dispatch, const Answer *answer, GError **error)
{
    const json_t *theirs = json_object_get(answer->worker, "runtime");
    FOR_EACH_MEMBER (package, version, dispatch->runtime)
        if (!g_str_equal(package, "python") &&
            !json_equal(version, json_object_get(theirs, package)))
            return error_set(error, ERROR_UNAVAILABLE,
                             "%s has another version of %s than this machine's %s\n"
                             "install the same release of rbi on both",
                             json_get_string(answer->worker, "worker"), package,
                             json_string_value(version));
    return true;
}

/* Returns the next that is whole, and sets `*index` to its variation's. */
static Answer *next_answer(Dispatch *dispatch, gsize *index, GError **error)
{
    for (;;) {
        Parcel *parcel = NULL;
        g_autoptr(GBytes) message = receive(dispatch, &parcel, error);
        BacktestJob sent = *dispatch->job;
        sent.bars = message ? parcel->bars : NULL;
        g_autoptr(Answer) answer = message ? answer_read(message, &sent, error) : NULL;
        if (!answer)
            return NULL;
        if (!answer->needs_bars) {
            *index = parcel->index;
            dispatch->slots = answer->slots;
            g_ptr_array_remove(dispatch->parcels, parcel);
            return check_runtime(dispatch, answer, error) ? g_steal_pointer(&answer) : NULL;
        }
        if (++parcel->bars_requests > MOST_BARS_REQUESTS)
            return error_null(error, ERROR_UNAVAILABLE,
                              "the other machine keeps asking for bars that it was sent\n"
                              "see its log, and give Redis more memory if it evicts keys");
        dispatch->transport->send(dispatch->transport, parcel);
    }
}

/* Returns a limit that the other machine lowered, and that may be why the strategy failed; or
 * LIMIT_COUNT. To lack memory or CPU time can also look like a crash. */
static Limit find_lower_limit(const BacktestJob *job, const Answer *answer, const GError *failure)
{
    bool has_crashed = answer->outcome->end == SANDBOX_EXITED && answer->outcome->status != 0;
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++) {
        g_autoptr(GError) hit = NULL;
        limit_error(&answer->limits, limit, &hit);
        if (answer->limits.of[limit] < job->limits.of[limit] &&
            (g_str_equal(hit->message, failure->message) ||
             (has_crashed && (limit == LIMIT_MEMORY || limit == LIMIT_CPU))))
            return limit;
    }
    return LIMIT_COUNT;
}

/* Fails with UNSERVED_ERROR where the strategy might have finished on this machine. */
static Backtest *read_backtest(const BacktestJob *job, const Variation *variation,
                               const Answer *answer, GError **error)
{
    BacktestJob as_run = *job;
    as_run.limits = answer->limits;
    g_autoptr(GError) failure = NULL;
    Backtest *backtest = job_read_outcome(&as_run, variation, answer->outcome, &failure);
    if (backtest) {
        backtest->worker = json_incref(answer->worker);
        return backtest;
    }
    Limit limit = find_lower_limit(job, answer, failure);
    if (limit == LIMIT_COUNT)
        g_propagate_error(error, g_steal_pointer(&failure));
    else
        g_set_error(error, UNSERVED_ERROR, ERROR_UNAVAILABLE,
                    "on %s, %.*s\nraise %s there, or set it as low here",
                    json_get_string(answer->worker, "worker"), (int)strcspn(failure->message, "\n"),
                    failure->message, limit_setting(limit));
    return NULL;
}

Backtest *remote_run(const BacktestJob *job, char **output, GError **error)
{
    gsize index;
    g_autoptr(Dispatch) dispatch = dispatch_new(job, NULL, 1, error);
    g_autoptr(Answer) answer = dispatch ? next_answer(dispatch, &index, error) : NULL;
    if (!answer)
        return NULL;
    *output = job_read_output(answer->outcome);
    return read_backtest(job, NULL, answer, error);
}

bool remote_run_many(const BacktestJob *job, const Variation *variations, gsize count,
                     OnVariation on_variation, void *user, GError **error)
{
    g_autoptr(Dispatch) dispatch = dispatch_new(job, variations, count, error);
    for (gsize done = 0; dispatch && done < count; done++) {
        gsize index;
        g_autoptr(Answer) answer = next_answer(dispatch, &index, error);
        if (!answer)
            return false;
        g_autoptr(GError) failure = NULL;
        g_autoptr(Backtest) backtest = read_backtest(job, &variations[index], answer, &failure);
        if (failure && failure->domain == UNSERVED_ERROR)
            return (g_propagate_error(error, g_steal_pointer(&failure)), false);
        on_variation(index, backtest, failure, user);
    }
    return dispatch != NULL;
}

bool remote_check_way(GError **error)
{
    g_autoptr(RemoteSettings) settings = remote_settings_read(error);
    if (!settings || !remote_is_set())
        return settings != NULL;
    g_autoptr(GError) cause = NULL;
    if ((settings->redis ? transport_probe_redis : transport_probe_executor)(settings, &cause))
        return true;
    if (!is_absence(cause))
        return (g_propagate_error(error, g_steal_pointer(&cause)), false);
    if (settings->log)
        settings->log("looking for another machine", cause);
    return true;
}
