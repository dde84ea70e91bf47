#include "jobs/schedule/event.h"

#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "pipeline/run/run.h"

#define LONGEST_SUMMARY 500

json_t *event_new(const Schedule *entry, const char *type, const char *key, const char *summary,
                  json_t *data)
{
    const char *schedule = entry->id, *run = entry->run;
    g_autofree char *name = g_strjoin("\n", run, schedule, type, key, NULL);
    g_autofree char *hash = sha256_hex(name, strlen(name));
    g_autofree char *id = g_strdup_printf("evt_%.32s", hash);
    g_autofree char *line = text_excerpt(summary, LONGEST_SUMMARY);
    return json_pack("{s:s, s:s, s:o, s:s, s:s, s:s?, s:s?, s:s, s:o}", "id", id, "type", type,
                     "timestamp", run_time_now(), "schedule", schedule, "run", run, "strategy",
                     entry->strategy, "source", entry->data, "summary", line, "data", data);
}
