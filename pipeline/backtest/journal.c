#include "pipeline/backtest/journal.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/elapsed.h"
#include "base/file.h"
#include "base/secrets.h"
#include "pipeline/run/owner.h"
#include "store/store.h"

/* With a dot, since it is no part of the run's record, and has no hash. */
#define PREFIX ".sweep-"

#define LARGEST_FILE (64 * MIB)
#define SECONDS_BETWEEN_REMINDERS 2

struct Journal {
    const Run *run;
    char *path;
    json_t *notes;
    Fd file;
    gint64 reminded;
};

/* Free with g_ptr_array_unref(). */
static GPtrArray *list_paths(const Run *run)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) folder = g_dir_open(run->dir, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        if (g_str_has_prefix(name, PREFIX))
            g_ptr_array_add(paths, g_build_filename(run->dir, name, NULL));
    return paths;
}

/* Returns its head, or NULL. `notes` may be NULL. */
static json_t *read_file(const char *path, json_t *notes)
{
    g_autoptr(GBytes) bytes = file_read(path, LARGEST_FILE, NULL);
    g_auto(GStrv) lines = g_strsplit(bytes ? bytes_text(bytes) : "", "\n", notes ? -1 : 2);
    json_t *head = *lines ? json_loads(*lines, 0, NULL) : NULL;
    for (gsize i = 1; head && notes && lines[i]; i++)
        json_array_append_new(notes, json_loads(lines[i], 0, NULL));
    return head;
}

static void append_line(GString *text, const json_t *value)
{
    g_autofree char *line = json_dumps(value, JSON_COMPACT);
    g_string_append_printf(text, "%s\n", line);
}

/* Another run's verdict must count these points, though this process may never live to enter them.
 * Any count takes the reminder away, so it is repeated. */
static bool remind_store(Journal *journal, GError **error)
{
    journal->reminded = g_get_monotonic_time();
    return store_change(
        QUERY(trials, "leave-uncounted"),
        json_pack("{s:s, s:s}", "run", journal->run->id, "account", account_of_run(journal->run)),
        error);
}

Journal *journal_open(const Run *run, const char *key, json_t *record, GError **error)
{
    g_autoptr(Journal) journal = g_new(Journal, 1);
    char *path = g_strconcat(run->dir, "/" PREFIX, key, NULL);
    *journal = (Journal){run, path, json_array(), .file = -1};
    g_autoptr(json_t) before = read_file(path, journal->notes);
    const json_t *begun = json_object_get(before, "record");
    if (begun)
        json_object_update_new(record,
                               json_pack("{s:O, s:O}", "created", json_object_get(begun, "created"),
                                         "based_on", json_object_get(begun, "based_on")));

    g_autoptr(json_t) head = json_pack("{s:O, s:o, s:I}", "record", record, "started",
                                       run_time_now(), "results", (json_int_t)run->backtests->len);
    GString *text = g_string_new(NULL);
    append_line(text, head);
    FOR_EACH_ITEM (note, journal->notes)
        append_line(text, note);
    g_autoptr(GBytes) bytes = g_string_free_to_bytes(text);
    g_autoptr(GBytes) masked = secrets_masked(bytes);
    if (!file_write(path, bytes_text(masked), g_bytes_get_size(masked), error) ||
        !remind_store(journal, error))
        return NULL;
    journal->file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    return g_steal_pointer(&journal);
}

void journal_free(Journal *journal)
{
    fd_clear(&journal->file);
    json_decref(journal->notes);
    g_free(journal->path);
    g_free(journal);
}

const json_t *journal_notes(const Journal *journal)
{
    return journal->notes;
}

void journal_add(Journal *journal, json_t *note)
{
    g_autoptr(GString) line = g_string_new(NULL);
    append_line(line, note);
    json_decref(note);
    fd_write_all(journal->file, line->str, line->len);
    if (seconds_since(journal->reminded) > SECONDS_BETWEEN_REMINDERS)
        remind_store(journal, NULL);
}

static bool is_of(const json_t *head, const json_t *record)
{
    return json_equal(json_object_get(json_object_get(head, "record"), "created"),
                      json_object_get(record, "created"));
}

void journal_discard(const Journal *journal)
{
    unlink(journal->path);
}

void journal_remove(const Run *run, const json_t *record)
{
    g_autoptr(GPtrArray) paths = list_paths(run);
    for (guint i = 0; i < paths->len; i++) {
        g_autoptr(json_t) head = read_file(paths->pdata[i], NULL);
        if (is_of(head, record))
            unlink(paths->pdata[i]);
    }
}

json_t *journal_latest(const Run *run)
{
    json_t *latest = NULL;
    g_autoptr(GPtrArray) paths = list_paths(run);
    for (guint i = 0; i < paths->len; i++) {
        g_autoptr(json_t) head = read_file(paths->pdata[i], NULL);
        if (g_strcmp0(json_get_string(head, "started"), json_get_string(latest, "started")) > 0)
            set_json(&latest, json_incref(head));
    }
    return latest;
}

static bool is_among(const json_t *head, const json_t *records)
{
    FOR_EACH_ITEM (record, records)
        if (is_of(head, record))
            return true;
    return false;
}

static void add_trials(const char *path, json_t *records)
{
    g_autoptr(json_t) notes = json_array(), head = read_file(path, notes);
    FOR_EACH_ITEM (note, notes) {
        json_t *trial = json_deep_copy(json_object_get(head, "record"));
        json_object_update(json_object_get(trial, "params"), json_object_get(note, "params"));
        json_array_append_new(records, trial);
    }
}

void journal_add_trials(const Run *run, json_t *records)
{
    g_autoptr(GPtrArray) paths = list_paths(run);
    for (guint i = 0; i < paths->len; i++) {
        g_autoptr(json_t) head = read_file(paths->pdata[i], NULL);
        if (!is_among(head, records))
            add_trials(paths->pdata[i], records);
    }
}
