#include "execute/remote/keys.h"
#include "execute/remote/redis.h"
#include "execute/remote/transport.h"
#include "market/bars_format.h"

#define LONGEST_BACKOFF_US (30 * G_TIME_SPAN_SECOND)

typedef struct {
    Parcel *parcel;
    char *ticket;
    char *entry;          /* its ID in the stream; NULL while it has yet to be posted */
    bool has_job_request; /* in Redis, as far as is known */
} Posting;

typedef struct {
    Transport transport;
    const RemoteSettings *settings;
    Redis *redis;
    GPtrArray *postings;
    const Bars *stored; /* the last bars that were seen to be in Redis */
    gint64 next_check;

    /* While Redis has no room: its complaint, and when to try again. */
    GError *full;
    gint64 next_try, backoff;
} Queue;

static void posting_free(void *data)
{
    Posting *posting = data;
    g_free(posting->ticket);
    g_free(posting->entry);
    g_free(posting);
}

static void send_parcel(Transport *transport, Parcel *parcel)
{
    Posting *posting = g_new(Posting, 1);
    *posting = (Posting){parcel, g_uuid_string_random(), .entry = NULL};
    g_ptr_array_add(((Queue *)transport)->postings, posting);
}

/* If a worker has asked for them, what Redis holds may be damaged, and is replaced. */
static bool store_bars(Queue *queue, const Parcel *parcel, GError **error)
{
    if (parcel->bars_requests == 0 && queue->stored == parcel->bars)
        return true;
    redis_add(queue->redis, "EXPIRE " KEY_BARS " %d", parcel->bars_sha256, BARS_SECONDS);
    g_autoptr(redisReply) is_there = redis_flush(queue->redis, error);
    if (!is_there)
        return false;
    if (!redis_integer(is_there) || parcel->bars_requests > 0) {
        g_autoptr(GBytes) bars = bars_encode(parcel->bars);
        redis_add(queue->redis, "SET " KEY_BARS " %b EX %d", parcel->bars_sha256, bytes_text(bars),
                  g_bytes_get_size(bars), BARS_SECONDS);
        if (!redis_do(queue->redis, error)) {
            g_prefix_error(error,
                           "cannot send %.1f MiB of bars: ", (double)g_bytes_get_size(bars) / MIB);
            return false;
        }
    }
    queue->stored = parcel->bars;
    return true;
}

static bool post(Queue *queue, Posting *posting, GError **error)
{
    GBytes *job_request = posting->parcel->job_request;
    if (!store_bars(queue, posting->parcel, error))
        return false;
    redis_add(queue->redis, "SET " KEY_REQUEST " %b PX %d", posting->ticket,
              bytes_text(job_request), g_bytes_get_size(job_request),
              remote_lease_ms(queue->settings));
    if (!posting->entry)
        redis_add(queue->redis, "XADD " KEY_JOBS " * ticket %s", posting->ticket);
    g_autoptr(redisReply) last = redis_flush(queue->redis, error);
    posting->entry = posting->entry ?: g_strdup(redis_string(last));
    posting->has_job_request = last != NULL;
    return last != NULL;
}

/* A worker answers and removes a request in one transaction, and the answer is looked for last. So
 * a part that is missing, with no answer, was lost: with Redis, or with an answer on its way here.
 */
static bool renew_all(Queue *queue, GError **error)
{
    g_autoptr(GPtrArray) posted = g_ptr_array_new();
    FOR_EACH_POINTER (Posting, posting, queue->postings) {
        if (!posting->entry)
            continue;
        g_ptr_array_add(posted, posting);
        redis_add(queue->redis, "PEXPIRE " KEY_REQUEST " %d", posting->ticket,
                  remote_lease_ms(queue->settings));
        redis_add(queue->redis, "XRANGE " KEY_JOBS " %s %s", posting->entry, posting->entry);
        redis_add(queue->redis, "EXISTS " KEY_ANSWER, posting->ticket);
    }
    g_autoptr(GPtrArray) replies = redis_flush_all(queue->redis, error);
    for (gsize i = 0; replies && i < posted->len; i++) {
        Posting *posting = posted->pdata[i];
        bool is_answered = redis_integer(replies->pdata[3 * i + 2]);
        posting->has_job_request = is_answered || redis_integer(replies->pdata[3 * i]);
        if (!is_answered && redis_count(replies->pdata[3 * i + 1]) == 0) {
            g_clear_pointer(&posting->entry, g_free);
            queue->stored = NULL;
        }
    }
    return replies != NULL;
}

static bool count_slots(Queue *queue, GError **error)
{
    long long now = redis_now(queue->redis, error);
    if (now < 0)
        return false;
    redis_add(queue->redis, "ZCOUNT " KEY_SLOTS " %lld +inf", now);
    g_autoptr(redisReply) count = redis_flush(queue->redis, error);
    queue->transport.slots = (gsize)CLAMP(redis_integer(count), 0, 1000);
    return count != NULL;
}

static double check_interval(const Queue *queue)
{
    return MIN(queue->settings->lease / 4, 1);
}

static bool check_if_due(Queue *queue, GError **error)
{
    if (g_get_monotonic_time() < queue->next_check)
        return true;
    if (!renew_all(queue, error) || !count_slots(queue, error))
        return false;
    queue->next_check = g_get_monotonic_time() + (gint64)(check_interval(queue) * G_USEC_PER_SEC);
    return true;
}

/* A full Redis is no failure here, since to take the answers is what makes room. */
static bool post_new(Queue *queue, GError **error)
{
    if (queue->full && g_get_monotonic_time() < queue->next_try)
        return true;
    g_clear_error(&queue->full);
    FOR_EACH_POINTER (Posting, posting, queue->postings) {
        GError *cause = NULL;
        if ((posting->entry && posting->has_job_request) || post(queue, posting, &cause))
            continue;
        if (!g_error_matches(cause, ABSENT_ERROR, ABSENT_FULL))
            return (g_propagate_error(error, cause), false);
        queue->full = cause;
        queue->backoff = CLAMP(2 * queue->backoff, G_TIME_SPAN_SECOND / 2, LONGEST_BACKOFF_US);
        queue->next_try = g_get_monotonic_time() + queue->backoff;
        break;
    }
    return true;
}

static GStrv words_to_wait(const Queue *queue)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add(words, "BLPOP");
    FOR_EACH_POINTER (const Posting, posting, queue->postings) {
        g_autofree char *key = g_strdup_printf(KEY_ANSWER, posting->ticket);
        g_strv_builder_add(words, key);
    }
    g_autofree char *seconds = g_strdup_printf("%.3f", check_interval(queue));
    g_strv_builder_add(words, seconds);
    return g_strv_builder_end(words);
}

static GBytes *receive_answer(Transport *transport, Parcel **parcel, GError **error)
{
    Queue *queue = (Queue *)transport;
    if (!check_if_due(queue, error) || !post_new(queue, error))
        return NULL;
    g_auto(GStrv) words = words_to_wait(queue);
    redis_add_words(queue->redis, (const char *const *)words);
    g_autoptr(redisReply) popped = redis_flush(queue->redis, error);
    for (guint i = 0; i < queue->postings->len && redis_string(redis_element(popped, 1)); i++)
        if (g_strcmp0(redis_string(redis_element(popped, 0)), words[1 + i]) == 0) {
            *parcel = ((Posting *)queue->postings->pdata[i])->parcel;
            g_ptr_array_remove_index(queue->postings, i);
            queue->next_try = queue->backoff = 0;
            return redis_bytes(redis_element(popped, 1));
        }
    if (popped && queue->full)
        g_propagate_error(error, g_error_copy(queue->full));
    else if (popped && transport->slots == 0)
        g_set_error(error, ABSENT_ERROR, ABSENT_AWAY,
                    "no worker is connected to Redis at %s\n"
                    "start one with rbi worker, or see the workers' logs",
                    queue->settings->redis->address);
    return NULL;
}

/* If this fails, the requests expire by themselves. */
static void free_queue(Transport *transport)
{
    Queue *queue = (Queue *)transport;
    bool has_posted = false;
    FOR_EACH_POINTER (const Posting, posting, queue->postings) {
        if (!posting->entry)
            continue;
        has_posted = true;
        redis_add(queue->redis, "DEL " KEY_REQUEST " " KEY_ANSWER, posting->ticket,
                  posting->ticket);
        redis_add(queue->redis, "XDEL " KEY_JOBS " %s", posting->entry);
    }
    if (has_posted && redis_is_connected(queue->redis))
        redis_do(queue->redis, NULL);
    redis_free(queue->redis);
    g_clear_error(&queue->full);
    g_ptr_array_unref(queue->postings);
    g_free(queue);
}

Transport *transport_via_redis(const RemoteSettings *settings)
{
    Queue *queue = g_new(Queue, 1);
    *queue = (Queue){{send_parcel, receive_answer, free_queue, .quiet_seconds = 0},
                     settings,
                     redis_new(settings->redis),
                     .postings = g_ptr_array_new_with_free_func(posting_free)};
    return &queue->transport;
}

bool transport_probe_redis(const RemoteSettings *settings, GError **error)
{
    g_autoptr(Redis) redis = redis_new(settings->redis);
    redis_add(redis, "PING");
    return redis_do(redis, error);
}
