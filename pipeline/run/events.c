#include "pipeline/run/events.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/log.h"
#include "base/text.h"

/* With a dot, since it is no part of the run's record, and has no hash. */
#define FILE_EVENTS ".events"

#define LARGEST_FILE ((off_t)(16 * MIB))
#define READ_BYTES (256 * KIB)
#define LONGEST_TEXT (32 * KIB) /* so that a line, once escaped, fits in one read */

static Fd journal = -1;

static char *events_path(const char *run)
{
    g_autofree char *dir = run_path(run);
    return g_build_filename(dir, FILE_EVENTS, NULL);
}

/* A newline on each side, so that a line which a crash cut short spoils no other. */
static void append(json_t *event)
{
    json_object_set_new(event, "time", run_time_now());
    g_autofree char *text = json_dumps(event, JSON_COMPACT);
    g_autofree char *line = g_strconcat("\n", text, "\n", NULL);
    if (lseek(journal, 0, SEEK_END) < LARGEST_FILE)
        fd_write_all(journal, line, strlen(line));
    json_decref(event);
}

static void write_event(const char *type, const char *label, const char *text)
{
    if (!text) {
        append(json_pack("{s:s, s:s}", "type", type, type, label));
        return;
    }
    g_autofree char *clean = text_clean(text, -1);
    for (const char *rest = clean, *end; *rest; rest = end) {
        g_utf8_validate_len(rest, strnlen(rest, LONGEST_TEXT), &end);
        if (end == rest)
            return;
        append(json_pack("{s:s, s:s, s:s%}", "type", type, "label", label, "text", rest,
                         (size_t)(end - rest)));
    }
}

void events_record(const Run *run)
{
    g_autofree char *path = events_path(run->id);
    fd_clear(&journal);
    journal = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    log_listen(write_event);
}

json_t *events_read(const char *run, gint64 *offset)
{
    json_t *events = json_array();
    g_autofree char *path = events_path(run);
    g_auto(Fd) fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0 || lseek(fd, 0, SEEK_END) <= *offset)
        return events;
    g_autofree char *bytes = g_malloc(READ_BYTES);
    ssize_t size = pread(fd, bytes, READ_BYTES, *offset);
    for (const char *line = bytes, *end;
         size > 0 && (end = memchr(line, '\n', bytes + size - line)); line = end + 1) {
        *offset += end + 1 - line;
        g_autoptr(json_t) event = json_loadb(line, end - line, 0, NULL);
        if (json_get_string(event, "type") &&
            json_object_set_new(event, "id", json_integer(*offset)) == 0)
            json_array_append(events, event);
    }
    return events;
}
