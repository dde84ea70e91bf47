#include "jobs/schedule/events.h"

#include <string.h>

#include "base/file.h"
#include "market/dating.h"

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

/* Without sizes and prices, which move whenever a rewritten bar moves the equity. */
static char *signal_key(const json_t *signal)
{
    GString *key = g_string_new(json_get_string(signal, "time"));
    FOR_EACH_ITEM (order, json_object_get(signal, "orders"))
        g_string_append_printf(key, " %s %s%s", json_get_string(order, "action"),
                               json_get_string(order, "side"),
                               json_get_string(order, "symbol") ?: "");
    return g_string_free(key, FALSE);
}

void announce_signal(Draft *draft, json_t *signal, const json_t *record, const json_t *earlier)
{
    const json_t *known = json_object_get(earlier, "signals");
    g_autofree char *key = signal_key(signal),
                    *last = signal_key(json_array_get(known, json_array_size(known) - 1));
    if (g_str_equal(key, last))
        return;
    bool is_latest = json_equal(json_object_get(signal, "time"), json_object_get(record, "end"));
    const json_t *position = json_object_get(record, "position");
    json_t *data = json_copy(signal);
    json_object_del(data, "summary");
    json_object_update_new(data, json_pack("{s:b, s:{s:O, s:O}, s:O}", "is_latest", is_latest,
                                           "position", "side", json_object_get(position, "side"),
                                           "size", json_object_get(position, "size"), "checks",
                                           json_object_get(record, "checks")));
    g_autofree char *time =
        dating_show(json_get_string(signal, "time"), json_get_string(record, "timezone"));
    gsize length = g_str_has_suffix(time, "T00:00:00Z") ? strcspn(time, "T") : strlen(time);
    g_autofree char *summary =
        g_strdup_printf("%.*s: %s", (int)length, time, json_get_string(signal, "summary"));
    json_array_append_new(draft->events, event_new(draft->entry, "signal", key, summary, data));
}

void announce_drawdowns(Draft *draft, const Forward *forward)
{
    ScheduleState *state = &draft->entry->state;
    g_autoptr(json_t) falls = forward_deep_drawdowns(forward);
    FOR_EACH_ITEM (fall, falls) {
        const char *peak = json_get_string(fall, "peak");
        if (g_strcmp0(peak, state->fallen_from) <= 0)
            continue;
        set_text(&state->fallen_from, peak);
        json_t *data = json_copy(fall);
        json_object_del(data, "summary");
        json_array_append_new(draft->events, event_new(draft->entry, "drawdown", peak,
                                                       json_get_string(fall, "summary"), data));
    }
}
