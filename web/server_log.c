#include "web/server_log.h"

#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/secrets.h"
#include "pipeline/run/run.h"

/* One write, so that the lines of different threads do not mix. */
void server_log_write(const char *event, json_t *fields)
{
    g_autoptr(json_t) entry = json_pack("{s:o, s:s}", "time", run_time_now(), "event", event);
    json_object_update_new(entry, fields);
    g_autofree char *text =
        json_dumps(entry, JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(6));
    g_autofree char *line = g_strconcat(text, "\n", NULL);
    secrets_mask(line, strlen(line));
    fd_write_all(STDERR_FILENO, line, strlen(line));
}

void server_log_error(const char *doing, const GError *error)
{
    server_log_write("error", json_pack("{s:s, s:o}", "doing", doing, "message",
                                        json_clean_string(error->message)));
}
