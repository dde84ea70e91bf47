#include "base/config.h"
#include "base/http.h"
#include "execute/remote/transport.h"
#include "market/codec.h"

/* Beyond the backtest's own limit: for a turn, a sandbox's start, and the bytes both ways. */
#define SPARE_SECONDS 600

/* One request, which has a thread of its own while it is under way. */
typedef struct {
    struct Client *client;
    Parcel *parcel;
    int breaks; /* how often the executor went away in the middle of it */
    GThread *thread;
    HttpResponse *response;
} Call;

typedef struct Client {
    Transport transport;
    const RemoteSettings *settings;
    double seconds;
    GPtrArray *calls;
    GAsyncQueue *ended;
    atomic_bool stop;
} Client;

static void call_reset(Call *call)
{
    if (call->thread)
        g_thread_join(g_steal_pointer(&call->thread));
    g_clear_pointer(&call->response, http_response_free);
}

static void call_free(void *call)
{
    call_reset(call);
    g_free(call);
}

static GString *body_of(const Parcel *parcel)
{
    GString *body =
        g_string_new_len(bytes_text(parcel->errand), (gssize)g_bytes_get_size(parcel->errand));
    g_autoptr(GBytes) bars = parcel->bars_requests > 0 ? bars_encode(parcel->bars) : NULL;
    return bars ? g_string_append_len(body, bytes_text(bars), (gssize)g_bytes_get_size(bars))
                : body;
}

static void *make_call(void *data)
{
    Call *call = data;
    Client *client = call->client;
    g_autofree char *url = g_strconcat(client->settings->executor, EXECUTOR_ROUTE, NULL);
    g_autofree char *secret = g_strconcat("Authorization: Bearer ", client->settings->secret, NULL);
    g_autoptr(GString) body = body_of(call->parcel);
    call->response = http_send(&(HttpRequest){
        .url = url,
        .headers = (const char *[]){secret, "Content-Type: application/octet-stream", NULL},
        .body = body->str,
        .body_size = body->len,
        .max_bytes = LARGEST_MESSAGE,
        .is_direct = true,
        .trusted_certificates = config_get("RBI_REMOTE_CA"),
        .stop = &client->stop,
        .timeout = client->seconds,
    });
    g_async_queue_push(client->ended, call);
    return NULL;
}

static void send_parcel(Transport *transport, Parcel *parcel)
{
    Call *call = g_new(Call, 1);
    *call = (Call){(Client *)transport, .parcel = parcel};
    g_ptr_array_add(call->client->calls, call);
}

static bool explain_end(Call *call, GError **error)
{
    const HttpResponse *response = call->response;
    bool is_broken = response->end == HTTP_BROKEN || response->end == HTTP_TIMED_OUT;
    const char *advice = response->end == HTTP_UNTRUSTED
                             ? "give the host as the certificate names it, and its authority's PEM "
                               "file in RBI_REMOTE_CA"
                         : is_broken ? "see its log, and check whether RBI_EXECUTOR needs https://"
                                     : "check that rbi executor is running, and RBI_EXECUTOR";
    bool may_pass = response->end == HTTP_UNREACHABLE ||
                    (is_broken && ++call->breaks < call->client->settings->attempts);
    g_set_error(error, may_pass ? ABSENT_ERROR : RBI_ERROR, ERROR_UNAVAILABLE,
                "the executor did not answer: %s\n%s", response->problem, advice);
    return false;
}

/* Whether the response is the executor's last word, for answer_read(). With no error, it was only
 * too busy. */
static bool is_answer(Call *call, GError **error)
{
    const HttpResponse *response = call->response;
    if (response->end != HTTP_COMPLETE)
        return explain_end(call, error);
    if (response->status == 429)
        return false;
    if (response->status >= 502 && response->status <= 504)
        return absent(error, "the executor is not available (HTTP %ld)\ncheck that it is running",
                      response->status);
    return response->status == 200 || g_str_has_prefix(response->body->str, "{\"error\":") ||
           error_set(error, ERROR_UNAVAILABLE,
                     "what answers at RBI_EXECUTOR is not an executor (HTTP %ld)\n"
                     "check the address, and any proxy's limits",
                     response->status);
}

static GBytes *receive_answer(Transport *transport, Parcel **parcel, GError **error)
{
    Client *client = (Client *)transport;
    for (guint i = 0; i < client->calls->len; i++) {
        Call *call = client->calls->pdata[i];
        call->thread = call->thread ?: g_thread_new("executor", make_call, call);
    }
    Call *call = g_async_queue_timeout_pop(client->ended, G_USEC_PER_SEC);
    if (!call)
        return NULL;
    if (!is_answer(call, error)) {
        bool was_busy = call->response->status == 429;
        call_reset(call);
        g_usleep(was_busy ? G_USEC_PER_SEC / 20 : 0); /* a proxy may say so at once */
        return NULL;
    }
    *parcel = call->parcel;
    GBytes *answer = g_string_free_to_bytes(call->response->body);
    call->response->body = g_string_new(NULL);
    g_ptr_array_remove(client->calls, call);
    return answer;
}

/* The executor stops a backtest whose caller has hung up. */
static void free_client(Transport *transport)
{
    Client *client = (Client *)transport;
    client->stop = true;
    g_ptr_array_unref(client->calls);
    g_async_queue_unref(client->ended);
    g_free(client);
}

Transport *transport_via_executor(const RemoteSettings *settings, const Limits *limits)
{
    Client *client = g_new(Client, 1);
    *client = (Client){
        {send_parcel, receive_answer, free_client, .quiet_seconds = HTTP_CONNECT_SECONDS + 1},
        settings,
        limits->of[LIMIT_TIME] + SPARE_SECONDS,
        g_ptr_array_new_with_free_func(call_free),
        .ended = g_async_queue_new()};
    return &client->transport;
}
