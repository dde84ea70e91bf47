#include "jobs/schedule/event.h"

#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "pipeline/run/run.h"

#define LONGEST_SUMMARY 500

json_t *event_new(const json_t *entry, const char *type, const char *key, const char *summary,
                  json_t *data)
{
    const char *schedule = json_get_string(entry, "id"), *run = json_get_string(entry, "run");
    g_autofree char *name = g_strjoin("\n", run, schedule, type, key, NULL);
    g_autofree char *hash = sha256_hex(name, strlen(name));
    g_autofree char *id = g_strdup_printf("evt_%.32s", hash);
    g_autofree char *line = text_excerpt(summary, LONGEST_SUMMARY);
    return json_pack("{s:s, s:s, s:o, s:s, s:s, s:s?, s:s?, s:s, s:o}", "id", id, "type", type,
                     "timestamp", run_time_now(), "schedule", schedule, "run", run, "strategy",
                     json_get_string(entry, "strategy"), "source", json_get_string(entry, "data"),
                     "summary", line, "data", data);
}
