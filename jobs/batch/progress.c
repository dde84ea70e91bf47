#include "jobs/batch/progress.h"

#include <string.h>
#include <unistd.h>

#include "base/log.h"
#include "base/text.h"
#include "jobs/batch/item.h"

#define NAME_CHARACTERS 60
#define QUIET_US (15 * G_USEC_PER_SEC)

static const char *const LABELS[STATE_COUNT] = {
    [STATE_UNFINISHED] = "later",  [STATE_DONE] = "tested",   [STATE_WAITING] = "to review",
    [STATE_DECLINED] = "declined", [STATE_FAILED] = "failed",
};

static gsize count_ended(const GPtrArray *entries)
{
    gsize count = 0;
    FOR_EACH_POINTER (const Entry, entry, entries)
        count += !entry->is_due && !entry->is_active;
    return count;
}

static void tell(Progress *progress, const Entry *entry, const char *place)
{
    bool is_reused = entry->is_reused && entry->state == STATE_DONE;
    const char *remark = entry->message ?: is_reused ? "with the code that it had" : "";
    log_step(entry->is_skipped ? "skipped" : LABELS[entry->state], "%s%s%s%.*s", place,
             SHORT(name_shorten(json_get_string(entry->item, "name"), NAME_CHARACTERS)),
             *remark ? ": " : "", (int)strcspn(remark, "\n"), remark);
    progress->last_told = g_get_monotonic_time();
}

void progress_tell_end(const Entry *entry, void *user)
{
    Progress *progress = user;
    const GPtrArray *entries = progress->dispatcher->entries;
    g_autofree char *place = g_strdup_printf("%zu/%u  ", count_ended(entries), entries->len);
    tell(progress, entry, place);
}

void progress_tell_bad_lines(Progress *progress)
{
    FOR_EACH_POINTER (Entry, entry, progress->dispatcher->entries) {
        if (!json_object_get(entry->item, "problem") || entry->was_told)
            continue;
        int line = (int)json_get_integer(entry->item, "line");
        g_autofree char *place = line ? g_strdup_printf("line %d, ", line) : g_strdup("");
        tell(progress, entry, place);
        entry->was_told = true;
    }
}

void progress_tell_start(Progress *progress, const char *path)
{
    const GPtrArray *entries = progress->dispatcher->entries;
    gsize skipped = 0, duplicates = 0, unwritten = 0;
    FOR_EACH_POINTER (const Entry, entry, entries) {
        skipped += entry->is_skipped;
        duplicates += json_array_size(entry->duplicates);
        unwritten += entry->is_due && entry->needs_model;
    }
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%u source%s in %s", entries->len, entries->len == 1 ? "" : "s", path);
    if (duplicates)
        g_string_append_printf(line, ", besides %zu repeated", duplicates);
    if (skipped)
        g_string_append_printf(line, "; skipping %zu from earlier", skipped);
    if (unwritten)
        g_string_append_printf(line, "; %zu for the model", unwritten);
    if (progress->is_watching)
        log_step("batch", "watching %s; Ctrl-C ends with the table", path);
    if (progress->is_watching && !progress->dispatcher->setup->approve)
        log_step("batch", "no code runs until you approve it; use rbi review in another terminal");
    if (entries->len > 0)
        log_step("batch", "%s", line->str);
    progress->last_told = g_get_monotonic_time();
    progress_tell_bad_lines(progress);
}

/* A log gets it only when work is under way, and nothing else was said for a while. */
void progress_show(Progress *progress)
{
    const Dispatcher *dispatcher = progress->dispatcher;
    int busy = dispatcher_count_busy(dispatcher), asking = dispatcher_count_asking(dispatcher);
    gsize ended = count_ended(dispatcher->entries);
    bool is_idle = ended == dispatcher->entries->len;
    bool is_live = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    if (!is_live && (is_idle || g_get_monotonic_time() - progress->last_told < QUIET_US))
        return;
    g_autofree char *doing =
        is_idle     ? g_strdup(progress->is_watching ? "watching" : "done")
        : busy == 0 ? g_strdup("waiting for another rbi")
                    : g_strdup_printf("%d at work, %d of them with the model", busy, asking);
    log_progress("batch", "%zu of %u; %s; %" G_GINT64_FORMAT " tokens", ended,
                 dispatcher->entries->len, doing, dispatcher->budget.spent);
}
