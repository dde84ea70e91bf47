#include "jobs/batch/work.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>

#include "base/file.h"
#include "base/log.h"
#include "base/paths.h"
#include "base/request_limits.h"
#include "execute/harness/python.h"
#include "execute/remote/errors.h"
#include "execute/remote/settings.h"
#include "ingest/ingest.h"
#include "jobs/batch/reader.h"
#include "pipeline/model/exchange.h"
#include "pipeline/pipeline.h"
#include "pipeline/run/files.h"
#include "pipeline/run/plan.h"
#include "store/store.h"

#define LONGEST_MESSAGE 4000

/* A useless answer is no fault of the batch's: its source ends as it stands. */
static const Fault FAULT_OF_GAP[] = {
    [GAP_QUESTION] = FAULT_QUESTION,
    [GAP_MODEL] = FAULT_MODEL,
    [GAP_LIMIT] = FAULT_MODEL,
    [GAP_DISK] = FAULT_MACHINE,
};

typedef struct {
    const json_t *item;
    const Setup *setup;
    json_t *outcome;
} Work;

static void note(const Work *work, const char *key, json_t *value)
{
    json_object_set_new(work->outcome, key, value);
}

/* Returns false, for a step that cannot go on. */
static bool end_as(const Work *work, State state, Fault fault, const char *message)
{
    g_autofree char *start = g_strndup(message, LONGEST_MESSAGE);
    note(work, "state", json_integer(state));
    note(work, "fault", json_integer(fault));
    note(work, "message", start ? json_clean_string(start) : NULL);
    return false;
}

static bool end_by_machine(const Work *work, const GError *error)
{
    return end_as(work, STATE_UNFINISHED, FAULT_MACHINE, error->message);
}

/* Each source is one byte of one empty file. The kernel drops the lock when its holder dies. */
static bool lock_source(const Work *work, Fd *lock)
{
    g_autofree char *path = path_in_home("batch.lock");
    g_autofree char *digits = g_strndup(strchr(json_get_string(work->item, "key"), ':') + 1, 15);
    struct flock byte = {F_WRLCK, SEEK_SET, g_ascii_strtoll(digits, NULL, 16), 1, 0};
    *lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (*lock >= 0 && fcntl(*lock, F_OFD_SETLK, &byte) == 0)
        return true;
    if (errno == EAGAIN) {
        note(work, "is_busy", json_true());
        return false;
    }
    g_autoptr(GError) error = NULL;
    file_cannot_write(path, &error);
    return end_by_machine(work, error);
}

/* The notes are saved only once the run is whole, and before anything is paid for. */
Run *work_find_run(const char *id)
{
    g_autoptr(Run) run = id ? run_open(id, RUN_READ, NULL) : NULL;
    return run && run->batch ? g_steal_pointer(&run) : NULL;
}

/* A run that the store lists and that cannot be read may hold what was paid for. */
static bool clear_the_way(const Work *work, const json_t *row)
{
    const char *id = json_get_string(row, "run");
    g_autoptr(GError) error = NULL;
    g_autofree char *dir = run_path(id);
    g_autoptr(Run) begun = run_open(id, RUN_READ, &error);
    if (!begun && json_get_integer(row, "is_listed") && g_file_test(dir, G_FILE_TEST_EXISTS))
        return end_as(work, STATE_FAILED, FAULT_NONE, error->message);
    g_clear_error(&error);
    return run_remove(id, &(bool){false}, &error) || end_by_machine(work, error);
}

/* So that a missing key leaves no run behind. */
static bool has_model(const Work *work)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Endpoint) endpoint = endpoint_from_settings(&error);
    return (endpoint && endpoint_check_key(endpoint, &error)) ||
           end_as(work, STATE_UNFINISHED, FAULT_MODEL, error->message);
}

static Run *submit(const Work *work, const char *id)
{
    const json_t *item = work->item;
    const char *kind = json_get_string(item, "kind"), *location = json_get_string(item, "location");
    bool is_code = g_str_equal(kind, "code");
    if (!is_code && !has_model(work))
        return NULL;
    if (!item_is_unchanged(item))
        return (end_as(work, STATE_UNFINISHED, FAULT_NONE,
                       "the file changed after the batch read it\nrun the batch again"),
                NULL);

    g_autoptr(json_t) source = json_pack("{s:s, s:s, s:s*}", "kind", kind, "location", location,
                                         "language", json_get_string(item, "language"));
    Submission submission = {is_code ? NULL : source,
                             is_code ? location : NULL,
                             .request = work->setup->request,
                             .repairs = work->setup->repairs,
                             .id = id,
                             .plans = work->setup->plans};
    g_autoptr(GError) error = NULL;
    Run *run = pipeline_submit(&submission, &error);
    if (run) {
        run->batch = batch_notes_from_json(NULL);
        json_object_set(run->source, "batch_key", json_object_get(item, "key"));
        return run;
    }
    if (error->code == ERROR_INPUT)
        end_as(work, STATE_FAILED, FAULT_NONE, error->message);
    else
        end_as(work, STATE_UNFINISHED, ingest_is_remote(source) ? FAULT_NONE : FAULT_MACHINE,
               error->message);
    return NULL;
}

static Run *open_or_submit(const Work *work)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *unused = run_unused_id();
    g_autoptr(json_t) row = store_row(
        QUERY(batches, "reserve"),
        json_pack("{s:s, s:s}", "source", json_get_string(work->item, "key"), "run", unused),
        &error);
    if (!row)
        return (end_by_machine(work, error), NULL);
    const char *id = json_get_string(row, "run");
    g_autoptr(Run) known = work_find_run(id);
    if (!known)
        return clear_the_way(work, row) ? submit(work, id) : NULL;
    Run *run = run_open(id, RUN_WRITE, NULL);
    note(work, "is_busy", json_boolean(!run));
    return run;
}

/* A run whose repair could not be asked for has ended as if it had none left. */
static void allow_repairs(Run *run, const Setup *setup)
{
    gint64 most = MAX(run->batch->repairs, run->repairs);
    if (run->unanswered)
        run->repairs = most;
    if (setup->repairs > most || (setup->repairs >= 0 && setup->repairs < run->repairs))
        run->repairs = most = setup->repairs;
    run->batch->repairs = most;
    warnings_remove(run->warnings, "repair_failed");
}

static void plan(Run *run, const Setup *setup)
{
    g_autoptr(GPtrArray) missing = g_ptr_array_new();
    for (guint i = 0; i < setup->plans->len; i++)
        if (!result_for_plan(run, setup->plans->pdata[i]))
            g_ptr_array_add(missing, setup->plans->pdata[i]);
    plans_append(run, (Plan **)missing->pdata, missing->len);
    if (!run_hash(run, result_file(1, FILE_RESULT).path))
        set_json(&run->request, json_deep_copy(setup->request));
    set_text(&run->batch->setup, setup->key);
    set_json(&run->batch->bars, json_incref(setup->bars));
    set_text(&run->batch->model, setup->model);
    set_text(&run->batch->stock, setup->stock);
    set_json(&run->batch->final_error, NULL);
    allow_repairs(run, setup);
}

/* The gate's own message leaves the findings to whoever prints the run. */
char *work_describe_stop(const Run *run)
{
    const char *unanswered = run->unanswered;
    const char *message = run->error ? run->error->message : NULL;
    if (exchanges_find_gap(run) == GAP_ANSWER) {
        if (attempt_count(run) == 0)
            return g_strdup_printf("%s\nto ask the same model again: rbi resume %s", unanswered,
                                   run->id);
        unanswered = NULL; /* what the repair was to mend says more */
    }
    g_autoptr(json_t) verdict = run_read_json(run, latest_file(run, FILE_VERDICT).path, NULL);
    const json_t *finding = json_array_get(json_object_get(verdict, "findings"), 0);
    if (unanswered || !message || !json_says(verdict, "verdict", "fail"))
        return g_strdup(unanswered ?: message);
    return g_strdup_printf("the safety check rejected the code, at line %d: %s%s",
                           (int)json_get_integer(finding, "line"),
                           json_get_string(finding, "message") ?: "", strchrnul(message, '\n'));
}

static bool end_as_failed(const Work *work, const Run *run)
{
    g_autofree char *message = work_describe_stop(run);
    return end_as(work, STATE_FAILED, FAULT_NONE, message);
}

/* A site that is down, or a scan with nothing to read it, holds up only this source. But a PDF also
 * fails here for want of the sandbox that every backtest will need. */
static bool is_own_trouble(const Run *run, const GError *cause)
{
    if (cause->domain == UNSERVED_ERROR)
        return true;
    if (!run->error || g_strcmp0(run->error->stage, "ingest") != 0)
        return false;
    if (!json_get_string(run->source, "file") || remote_is_set())
        return true;
    g_autoptr(json_t) layers = python_try_layers(NULL);
    return layers != NULL;
}

static bool advance(const Work *work, Run *run)
{
    g_autoptr(GError) error = NULL;
    plan(run, work->setup);
    bool is_done = pipeline_advance(run, work->setup->approve ? &APPROVE_BY_POLICY : NULL, &error);
    Fault fault = FAULT_OF_GAP[exchanges_find_gap(run)];
    if (fault)
        return end_as(work, STATE_UNFINISHED, fault, run->unanswered);
    if (is_done)
        return true;

    if (error->code == ERROR_UNAVAILABLE && error->domain != CHAT_BAD_ANSWER)
        return end_as(work, STATE_UNFINISHED,
                      is_own_trouble(run, error) ? FAULT_NONE : FAULT_MACHINE, error->message);
    if (error->code == ERROR_APPROVAL)
        return end_as(work, STATE_WAITING, FAULT_NONE, NULL);
    set_json(&run->batch->final_error, run->error ? stop_to_json(run->error) : NULL);
    g_autoptr(GError) unsaved = NULL;
    return run_save(run, &unsaved) ? end_as_failed(work, run) : end_by_machine(work, unsaved);
}

json_t *work_on(const json_t *item, const Setup *setup)
{
    const Work work = {item, setup, json_object()};
    g_auto(Fd) lock = -1;
    g_autoptr(Run) run = lock_source(&work, &lock) ? open_or_submit(&work) : NULL;
    if (!run)
        return work.outcome;
    log_detail("run", run->id, NULL);
    State state = state_of(run, setup);
    if (state != STATE_UNFINISHED) {
        note(&work, "was_done", json_true());
        g_autofree char *message = state == STATE_FAILED ? work_describe_stop(run) : NULL;
        end_as(&work, state, FAULT_NONE, message);
        return work.outcome;
    }

    if (attempt_count(run) == 0 && !has_model(&work))
        return work.outcome;
    const char *earlier = run->batch->setup;
    note(&work, "is_reused",
         json_boolean(attempt_count(run) > 0 && earlier && !g_str_equal(earlier, setup->key)));
    /* A repair leaves the results that came before it to be made again. */
    for (int i = 0; i <= MOST_REPAIRS && state != STATE_DONE && advance(&work, run); i++)
        state = state_of(run, setup);
    if (state == STATE_DONE)
        end_as(&work, state, FAULT_NONE, NULL);
    return work.outcome;
}
