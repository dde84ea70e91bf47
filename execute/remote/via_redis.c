#include "execute/remote/keys.h"
#include "execute/remote/transport.h"
#include "market/codec.h"

typedef struct {
    Parcel *parcel;
    char *ticket;
    char *entry; /* its ID in the stream; NULL while it has yet to be posted */
} Posting;

typedef struct {
    Transport transport;
    const RemoteSettings *settings;
    Redis *redis;
    GPtrArray *postings;
    const Bars *stored; /* the last bars that were seen to be in Redis */
    gint64 next_check;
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
    *posting = (Posting){parcel, g_uuid_string_random(), NULL};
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
        if (!redis_do(queue->redis, error))
            return false;
    }
    queue->stored = parcel->bars;
    return true;
}

static int lease_ms(const Queue *queue)
{
    return (int)(queue->settings->lease * 1000);
}

static bool post(Queue *queue, Posting *posting, GError **error)
{
    GBytes *errand = posting->parcel->errand;
    if (!store_bars(queue, posting->parcel, error))
        return false;
    redis_add(queue->redis, "SET " KEY_ERRAND " %b PX %d", posting->ticket, bytes_text(errand),
              g_bytes_get_size(errand), lease_ms(queue));
    redis_add(queue->redis, "XADD " KEY_JOBS " * ticket %s", posting->ticket);
    g_autoptr(redisReply) entry = redis_flush(queue->redis, error);
    posting->entry = g_strdup(redis_string(entry));
    return entry != NULL;
}

/* A worker answers and removes an errand in one transaction, so one that has neither its answer nor
 * both its parts was lost: with Redis, or with an answer on its way here. */
static bool renew(Queue *queue, Posting *posting, GError **error)
{
    redis_add(queue->redis, "MULTI");
    redis_add(queue->redis, "EXISTS " KEY_ANSWER, posting->ticket);
    redis_add(queue->redis, "PEXPIRE " KEY_ERRAND " %d", posting->ticket, lease_ms(queue));
    redis_add(queue->redis, "XRANGE " KEY_JOBS " %s %s", posting->entry, posting->entry);
    redis_add(queue->redis, "EXEC");
    g_autoptr(redisReply) found = redis_flush(queue->redis, error);
    if (found && !redis_integer(redis_element(found, 0)) &&
        !(redis_integer(redis_element(found, 1)) && redis_count(redis_element(found, 2)))) {
        g_clear_pointer(&posting->entry, g_free);
        queue->stored = NULL;
    }
    return found != NULL;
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
    for (guint i = 0; i < queue->postings->len; i++) {
        Posting *posting = queue->postings->pdata[i];
        if (posting->entry && !renew(queue, posting, error))
            return false;
    }
    queue->next_check = g_get_monotonic_time() + (gint64)(check_interval(queue) * G_USEC_PER_SEC);
    return count_slots(queue, error);
}

static bool post_new(Queue *queue, GError **error)
{
    for (guint i = 0; i < queue->postings->len; i++) {
        Posting *posting = queue->postings->pdata[i];
        if (!posting->entry && !post(queue, posting, error))
            return false;
    }
    return true;
}

static GStrv words_to_wait(const Queue *queue)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add(words, "BLPOP");
    for (guint i = 0; i < queue->postings->len; i++) {
        const Posting *posting = queue->postings->pdata[i];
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
            return redis_bytes(redis_element(popped, 1));
        }
    if (popped && transport->slots == 0)
        (void)absent(error, "no worker is connected to Redis at %s\nstart one with: rbi worker",
                     queue->settings->redis->address);
    return NULL;
}

/* If this fails, the errands expire by themselves. */
static void free_queue(Transport *transport)
{
    Queue *queue = (Queue *)transport;
    bool has_posted = false;
    for (guint i = 0; i < queue->postings->len; i++) {
        const Posting *posting = queue->postings->pdata[i];
        if (!posting->entry)
            continue;
        has_posted = true;
        redis_add(queue->redis, "DEL " KEY_ERRAND " " KEY_ANSWER, posting->ticket, posting->ticket);
        redis_add(queue->redis, "XDEL " KEY_JOBS " %s", posting->entry);
    }
    if (has_posted)
        redis_do(queue->redis, NULL);
    redis_free(queue->redis);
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
