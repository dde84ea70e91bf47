#include "jobs/batch/batch.h"

#include "base/log.h"
#include "jobs/batch/progress.h"
#include "jobs/batch/reader.h"
#include "jobs/batch/report.h"
#include "jobs/batch/work.h"
#include "pipeline/pipeline.h"
#include "pipeline/run/document.h"
#include "pipeline/run/files.h"
#include "pipeline/run/recall.h"

#define TICK_MS 100
#define READ_INTERVAL_US (G_USEC_PER_SEC / 2)
#define GRACE_SECONDS 10

/* Reading a long list again may take at most this share of the time. */
#define READING_SHARE 20

struct Batch {
    const BatchOptions *options;
    Reader *reader;
    Dispatcher dispatcher;
    Progress progress;
    gint64 next_reading, last_moment;
    char *unreadable; /* why the latest reading failed */
};

/* Other captions are another source. */
static void choose_captions(json_t *item, const char *language)
{
    const char *key = json_get_string(item, "key");
    if (!language || !key || !g_str_equal(json_get_string(item, "kind"), "youtube"))
        return;
    json_object_set_new(item, "language", json_clean_string(language));
    json_object_set_new(item, "key", json_sprintf("%s:%s", key, json_get_string(item, "language")));
}

static bool read_sources(Batch *batch, GError **error)
{
    gint64 started = g_get_monotonic_time();
    g_autoptr(json_t) items = reader_read(batch->reader, error);
    gint64 ended = g_get_monotonic_time();
    batch->next_reading = ended + MAX(READ_INTERVAL_US, READING_SHARE * (ended - started));
    FOR_EACH_ITEM (item, items)
        choose_captions(item, batch->options->language);
    return items && entries_take(batch->dispatcher.entries, items, batch->dispatcher.setup, error);
}

Batch *batch_open(const BatchOptions *options, const Setup *setup, GError **error)
{
    Reader *reader = reader_new(options->path, options->is_watching, error);
    if (!reader)
        return NULL;
    g_autoptr(Batch) batch = g_new(Batch, 1);
    *batch = (Batch){options, reader,
                     .dispatcher = {entries_new(),
                                    setup,
                                    options->jobs,
                                    {.limit = options->budget},
                                    progress_tell_end,
                                    &batch->progress}};
    batch->progress =
        (Progress){.dispatcher = &batch->dispatcher, .is_watching = options->is_watching};
    if (!recall_unlisted(NULL, error) || !read_sources(batch, error))
        return NULL;
    if (batch->dispatcher.entries->len == 0 && !options->is_watching)
        return error_null(error, ERROR_INPUT,
                          "%s has no sources\ngive a file with an idea, a link or a path on each "
                          "line, or a folder of PDFs, texts or scripts",
                          options->path);
    progress_tell_start(&batch->progress, options->path);
    return g_steal_pointer(&batch);
}

void batch_free(Batch *batch)
{
    dispatcher_clear(&batch->dispatcher);
    g_ptr_array_unref(batch->dispatcher.entries);
    reader_free(batch->reader);
    g_free(batch->unreadable);
    g_free(batch);
}

/* An editor may take the file away for a moment, so the watch goes on. */
static void read_again(Batch *batch)
{
    g_autoptr(GError) error = NULL;
    if (read_sources(batch, &error)) {
        g_clear_pointer(&batch->unreadable, g_free);
        progress_tell_bad_lines(&batch->progress);
    } else if (g_strcmp0(batch->unreadable, error->message) != 0) {
        log_step("batch", "still watching, but %s", error->message);
        g_free(batch->unreadable);
        batch->unreadable = g_strdup(error->message);
    }
}

static void wind_down(Batch *batch)
{
    gint64 now = g_get_monotonic_time();
    dispatcher_halt(&batch->dispatcher, "interrupted",
                    "the batch was interrupted\nrun it again to continue");
    if (!batch->last_moment && dispatcher_count_asking(&batch->dispatcher) > 0)
        log_step("batch", "waiting up to %d s for answers that are paid for; Ctrl-C drops them",
                 GRACE_SECONDS);
    batch->last_moment = batch->last_moment ?: now + GRACE_SECONDS * G_USEC_PER_SEC;
    dispatcher_drop_jobs(&batch->dispatcher,
                         *batch->options->interruptions > 1 || now > batch->last_moment);
}

bool batch_work(Batch *batch)
{
    for (;;) {
        if (*batch->options->interruptions > 0)
            wind_down(batch);
        bool is_watching = batch->options->is_watching && !batch->dispatcher.stop;
        if (is_watching && g_get_monotonic_time() >= batch->next_reading)
            read_again(batch);
        bool is_working = dispatcher_step(&batch->dispatcher, TICK_MS);
        if (!is_working && !is_watching)
            break;
        progress_show(&batch->progress);
        if (!is_working)
            g_usleep(TICK_MS * G_TIME_SPAN_MILLISECOND);
    }
    log_progress_end();
    return !batch->dispatcher.is_halted;
}

json_t *batch_list_waiting(Batch *batch)
{
    json_t *ids = json_array();
    FOR_EACH_POINTER (const Entry, entry, batch->dispatcher.entries)
        if (entry->state == STATE_WAITING)
            json_array_append_new(ids, json_string(entry->run));
    return ids;
}

static Decision ask_and_record(Run *run, const Approver *approver, GError **error)
{
    g_autoptr(json_t) dossier = approval_dossier(run, attempt_count(run), error);
    Decision decision = dossier ? approver->decide(dossier, approver->user) : DECISION_LATER;
    return decision == DECISION_LATER ||
                   (approval_record(run, decision, approver->method, g_get_user_name(), error) &&
                    run_publish(run, error))
               ? decision
               : DECISION_LATER;
}

Decision batch_decide(Batch *batch, const char *id, const Approver *approver)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Run) run = run_open(id, RUN_WRITE, &error);
    bool still_waits = run && state_of(run, batch->dispatcher.setup) == STATE_WAITING;
    Decision decision = still_waits ? ask_and_record(run, approver, &error) : DECISION_LATER;
    if (error)
        log_step("review", "%s", error->message);
    FOR_EACH_POINTER (Entry, entry, batch->dispatcher.entries) {
        if (g_strcmp0(entry->run, id) != 0)
            continue;
        entry_refresh(entry, batch->dispatcher.setup);
        entry->is_due = entry->state == STATE_UNFINISHED;
        entry->is_skipped &= decision == DECISION_LATER;
    }
    return decision;
}

json_t *batch_conclude(Batch *batch)
{
    const Dispatcher *dispatcher = &batch->dispatcher;
    json_t *report = report_new(dispatcher->entries, dispatcher->setup);
    json_object_update_new(
        report,
        json_pack("{s:o, s:{s:I, s:o}}", "batch", json_clean_string(batch->options->path), "tokens",
                  "spent", (json_int_t)dispatcher->budget.spent, "budget",
                  dispatcher->budget.limit < G_MAXINT64 ? json_integer(dispatcher->budget.limit)
                                                        : json_null()));
    /* A watch has no other way to end, and a stop that left nothing undone is no fault. */
    if (dispatcher->stop && entries_count(dispatcher->entries, STATE_UNFINISHED) > 0)
        report_set_error(report, dispatcher->cause, dispatcher->stop);
    return report;
}
