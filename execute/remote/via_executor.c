#include "base/config.h"
#include "base/http.h"
#include "execute/remote/transport.h"
#include "market/bars_format.h"

/* Beyond the backtest's own limit: for a turn, a sandbox's start, and the bytes both ways. */
#define SPARE_SECONDS 600

/* A backtest can be silent for long, so the executor is asked meanwhile whether it is still there.
 */
#define PROBE_SECONDS 5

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
    gint64 last_news;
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
    GString *body = g_string_new_len(bytes_text(parcel->job_request),
                                     (gssize)g_bytes_get_size(parcel->job_request));
    g_autoptr(GBytes) bars = parcel->bars_requests > 0 ? bars_encode(parcel->bars) : NULL;
    return bars ? g_string_append_len(body, bytes_text(bars), (gssize)g_bytes_get_size(bars))
                : body;
}

/* `request` has all but the address and the credentials. */
static HttpResponse *ask(const RemoteSettings *settings, const char *route, HttpRequest request)
{
    g_autofree char *url = g_strconcat(settings->executor, route, NULL);
    g_autofree char *secret = g_strconcat("Authorization: Bearer ", settings->secret, NULL);
    request.url = url;
    request.headers = (const char *[]){secret, "Content-Type: application/octet-stream", NULL};
    request.is_direct = true;
    request.trusted_certificates = config_get("RBI_REMOTE_CA");
    return http_send(&request);
}

static HttpResponse *ask_status(const RemoteSettings *settings)
{
    return ask(settings, EXECUTOR_STATUS_ROUTE,
               (HttpRequest){.max_bytes = 64 * KIB, .timeout = PROBE_SECONDS});
}

static void *make_call(void *data)
{
    Call *call = data;
    Client *client = call->client;
    g_autoptr(GString) body = body_of(call->parcel);
    call->response = ask(client->settings, EXECUTOR_ROUTE,
                         (HttpRequest){.body = body->str,
                                       .body_size = body->len,
                                       .max_bytes = LARGEST_MESSAGE,
                                       .stop = &client->stop,
                                       .timeout = client->seconds});
    g_async_queue_push(client->ended, call);
    return NULL;
}

static void send_parcel(Transport *transport, Parcel *parcel)
{
    Call *call = g_new(Call, 1);
    *call = (Call){(Client *)transport, .parcel = parcel};
    g_ptr_array_add(call->client->calls, call);
}

static bool is_broken(const HttpResponse *response)
{
    return response->end == HTTP_BROKEN || response->end == HTTP_TIMED_OUT;
}

/* Fails unless an executor that knows the secret gave the response. */
static bool check_response(const HttpResponse *response, GError **error)
{
    if (response->end == HTTP_UNTRUSTED)
        return error_set(error, ERROR_UNAVAILABLE,
                         "the executor is not trusted: %s\ngive the host as the certificate names "
                         "it, and its authority's PEM file in RBI_REMOTE_CA",
                         response->problem);
    if (response->end != HTTP_COMPLETE)
        return absent(error, ABSENT_AWAY,
                      "the executor did not answer: %s\ncheck that rbi executor is running, and "
                      "RBI_EXECUTOR with its http:// or https://",
                      response->problem);
    if (response->status >= 502 && response->status <= 504)
        return absent(error, ABSENT_AWAY,
                      "the executor is not available (HTTP %ld)\ncheck that it is running",
                      response->status);
    if (response->status == 401)
        return error_set(error, ERROR_UNAVAILABLE,
                         "the executor says that the secret is missing or wrong\n"
                         "set the same RBI_EXECUTOR_SECRET on both");
    return response->status == 200 || response->status == 429 ||
           g_str_has_prefix(response->body->str, "{\"error\":") ||
           error_set(error, ERROR_UNAVAILABLE,
                     "what answers at RBI_EXECUTOR is not an executor (HTTP %ld)\n"
                     "check the address, and any proxy's limits",
                     response->status);
}

bool transport_probe_executor(const RemoteSettings *settings, GError **error)
{
    g_autoptr(HttpResponse) response = ask_status(settings);
    return check_response(response, error);
}

/* Whether the response is the executor's last word, for answer_read(). With no error, it was only
 * too busy. */
static bool is_answer(Call *call, GError **error)
{
    const HttpResponse *response = call->response;
    bool is_unfit = response->end == HTTP_TOO_LARGE;
    if (is_unfit || (is_broken(response) && ++call->breaks >= call->client->settings->attempts))
        return unserved(error,
                        "the executor did not finish the backtest: %s\n"
                        "see its log, and check whether RBI_EXECUTOR needs https://",
                        response->problem);
    return check_response(response, error) && response->status != 429;
}

/* Only silence counts: one that is stopping refuses new connections, and still answers. */
static void check_pulse(Client *client, GError **error)
{
    gint64 started = g_get_monotonic_time(), patience = PROBE_SECONDS * G_TIME_SPAN_SECOND;
    if (started - client->last_news < patience)
        return;
    http_response_free(ask_status(client->settings));
    if (g_get_monotonic_time() - started < patience * 9 / 10)
        client->last_news = g_get_monotonic_time();
    else
        g_set_error(error, ABSENT_ERROR, ABSENT_AWAY,
                    "the executor has gone silent\ncheck it, and the network");
}

static GBytes *receive_answer(Transport *transport, Parcel **parcel, GError **error)
{
    Client *client = (Client *)transport;
    FOR_EACH_POINTER (Call, call, client->calls)
        call->thread = call->thread ?: g_thread_new("executor", make_call, call);
    Call *call = g_async_queue_timeout_pop(client->ended, G_USEC_PER_SEC);
    if (!call)
        return (check_pulse(client, error), NULL);
    client->last_news = g_get_monotonic_time();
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
        .ended = g_async_queue_new(),
        .last_news = g_get_monotonic_time()};
    return &client->transport;
}
