/* A run's events, as server-sent events. The connection's own thread follows the run's file. */
#include <string.h>

#include "pipeline/run/events.h"
#include "web/api/handlers.h"
#include "web/http/daemon.h"
#include "web/http/guard.h"
#include "web/http/problem.h"
#include "web/wording.h"

#define PAUSE_MS 100
#define PAUSES_BETWEEN_BEATS 30

typedef struct {
    const Request *request;
    gint64 offset;
    char *run; /* as it was last sent */
    GString *pending;
    gsize sent;
    guint pauses;
    bool has_ended;
} Watch;

static void append_event(Watch *watch, json_t *event)
{
    const char *type = json_get_string(event, "type");
    if (g_str_equal(type, "step")) {
        g_autofree char *text = wording_hide_server(json_get_string(event, "text") ?: "");
        json_object_set_new(event, "text", json_string(text));
    }
    g_string_append_printf(watch->pending, "id: %" JSON_INTEGER_FORMAT "\n",
                           json_get_integer(event, "id"));
    json_object_del(event, "id");
    g_autofree char *data = json_dumps(event, JSON_COMPACT);
    g_string_append_printf(watch->pending, "event: %s\ndata: %s\n\n", type, data);
}

static void append_end(Watch *watch, const char *status)
{
    g_string_append_printf(watch->pending,
                           "event: end\ndata: {\"type\":\"end\",\"status\":\"%s\"}\n\n", status);
    watch->has_ended = true;
}

/* The run is read before the events, so that a run at rest has none still to come. */
static void look_for_news(Watch *watch)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *run = read_run(watch->request, watch->request->subject, &error);
    if (!run) {
        if (problem_form(error).status == MHD_HTTP_NOT_FOUND)
            append_end(watch, "deleted");
        watch->has_ended = true;
        return;
    }
    g_autoptr(json_t) events = events_read(watch->request->subject, &watch->offset);
    FOR_EACH_ITEM (event, events)
        append_event(watch, event);
    if (json_array_size(events) > 0 || g_strcmp0(run, watch->run) == 0)
        return;

    g_string_append_printf(watch->pending, "event: run\ndata: {\"type\":\"run\",\"run\":%s}\n\n",
                           run);
    g_autoptr(json_t) document = json_loads(run, 0, NULL);
    const char *status = json_get_string(document, "status") ?: "failed";
    if (!g_str_equal(status, "queued") && !g_str_equal(status, "running"))
        append_end(watch, status);
    g_free(watch->run);
    watch->run = g_steal_pointer(&run);
}

/* A beat keeps proxies from giving up, and is when a credential that has ended is noticed. */
static void pause_watching(Watch *watch)
{
    bool has_left = socket_has_hung_up(connection_socket(watch->request->connection), PAUSE_MS);
    bool is_beat = ++watch->pauses % PAUSES_BETWEEN_BEATS == 0;
    Caller caller;
    watch->has_ended = has_left || daemon_is_stopping() ||
                       (is_beat && !guard_identify(watch->request, &caller, NULL));
    if (is_beat)
        g_string_append(watch->pending, ":\n\n");
}

static ssize_t produce(void *user, uint64_t position G_GNUC_UNUSED, char *buffer, size_t room)
{
    Watch *watch = user;
    while (watch->sent == watch->pending->len) {
        if (watch->has_ended)
            return MHD_CONTENT_READER_END_OF_STREAM;
        g_string_truncate(watch->pending, watch->sent = 0);
        look_for_news(watch);
        if (watch->pending->len == 0 && !watch->has_ended)
            pause_watching(watch);
    }
    gsize size = MIN(room, watch->pending->len - watch->sent);
    memcpy(buffer, watch->pending->str + watch->sent, size);
    watch->sent += size;
    return (ssize_t)size;
}

static void watch_free(void *user)
{
    Watch *watch = user;
    g_string_free(watch->pending, TRUE);
    g_free(watch->run);
    g_free(watch);
}

bool watch_run(Request *request, GError **error)
{
    const char *after =
        request_header(request, "Last-Event-ID") ?: json_get_string(request->input, "after");
    gint64 offset = 0;
    if (after && *after && !g_ascii_string_to_signed(after, 10, 0, G_MAXINT32, &offset, NULL))
        return error_set(error, ERROR_INPUT,
                         "the last event's ID is not one that rbi gave\nleave it out");
    Watch *watch = g_new(Watch, 1);
    *watch = (Watch){request, offset, .pending = g_string_new(NULL)};
    request->is_stream = true;
    reply_with(
        request, MHD_HTTP_OK, TYPE_EVENTS,
        MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, 16 * KIB, produce, watch, watch_free));
    reply_header(request, "X-Accel-Buffering", "no"); /* for nginx */
    return true;
}
