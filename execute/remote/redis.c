#include "execute/remote/redis.h"

#include "base/text.h"
#include "execute/remote/channel.h"
#include "execute/remote/message.h"

/* What Redis may say that is over in a while. */
static const char *const PASSING[] = {
    "LOADING", "BUSY",      "OOM",     "READONLY",   "MASTERDOWN",        "TRYAGAIN",
    "MISCONF", "UNBLOCKED", "NOGROUP", "NOREPLICAS", "ERR max number of",
};

static const struct {
    const char *start, *advice;
} ADVICE[] = {
    {"NOAUTH", "give its password in RBI_QUEUE_PASSWORD"},
    {"WRONGPASS", "check the password in RBI_QUEUE or RBI_QUEUE_PASSWORD, and the user"},
    {"ERR AUTH", "it has no password, so give it one or leave yours out"},
    {"NOPERM", "give the user the rights that the manual's page on deploying lists"},
    {"DENIED", "give it a password"},
    {"OOM", "raise its maxmemory, to hold the bars and several results"},
    {"MOVED", "use a single server, and not Redis Cluster"},
    {"CROSSSLOT", "use a single server, and not Redis Cluster"},
};

typedef struct {
    GString *text;
    gsize count;
} Commands;

struct Redis {
    const RedisPlace *place;
    Channel *channel;
    redisReader *reader;
    Commands waiting;
};

Redis *redis_new(const RedisPlace *place)
{
    Redis *redis = g_new(Redis, 1);
    *redis = (Redis){place, .waiting = {g_string_new(NULL)}};
    return redis;
}

static void disconnect(Redis *redis)
{
    g_clear_pointer(&redis->channel, channel_close);
    g_clear_pointer(&redis->reader, redisReaderFree);
}

void redis_free(Redis *redis)
{
    disconnect(redis);
    g_string_free(redis->waiting.text, TRUE);
    g_free(redis);
}

/* Takes `command`. */
static void append(Commands *commands, char *command, long long size)
{
    g_assert(size > 0);
    g_string_append_len(commands->text, command, size);
    commands->count++;
    redisFreeCommand(command);
}

void redis_add(Redis *redis, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *command = NULL;
    int size = redisvFormatCommand(&command, format, arguments);
    va_end(arguments);
    append(&redis->waiting, command, size);
}

static void append_words(Commands *commands, const char *const *words)
{
    char *command = NULL;
    long long size = redisFormatCommandArgv(&command, (int)g_strv_length((char **)words),
                                            (const char **)words, NULL);
    append(commands, command, size);
}

void redis_add_words(Redis *redis, const char *const *words)
{
    append_words(&redis->waiting, words);
}

static bool refuse(const Redis *redis, const char *complaint, GError **error)
{
    const char *advice = "check it, and that it is version 6.2 or newer";
    for (gsize i = 0; i < G_N_ELEMENTS(ADVICE); i++)
        advice = g_str_has_prefix(complaint, ADVICE[i].start) ? ADVICE[i].advice : advice;
    bool may_pass = false;
    for (gsize i = 0; i < G_N_ELEMENTS(PASSING); i++)
        may_pass |= g_str_has_prefix(complaint, PASSING[i]);
    int kind = g_str_has_prefix(complaint, "OOM") ? ABSENT_FULL : ABSENT_AWAY;
    g_set_error(error, may_pass ? ABSENT_ERROR : RBI_ERROR, may_pass ? kind : ERROR_UNAVAILABLE,
                "Redis at %s says: %s\n%s", redis->place->address, EXCERPT(complaint, 200), advice);
    return false;
}

static redisReply *read_reply(Redis *redis, GError **error)
{
    for (gsize received = 0; received <= LARGEST_MESSAGE + MIB;) {
        void *reply = NULL;
        if (redisReaderGetReply(redis->reader, &reply) != REDIS_OK)
            return error_null(error, ERROR_UNAVAILABLE,
                              "what answers at %s is not Redis\ncheck the port, and whether to use "
                              "redis:// or rediss://",
                              redis->place->address);
        if (reply)
            return reply;
        char chunk[64 * KIB];
        gsize got = channel_read(redis->channel, chunk, sizeof chunk, error);
        if (got == 0)
            return NULL;
        redisReaderFeed(redis->reader, chunk, got);
        received += got;
    }
    return error_null(
        error, ERROR_UNAVAILABLE,
        "Redis at %s sent more than the limit of %zu MiB\ncheck who else writes to it",
        redis->place->address, LARGEST_MESSAGE / MIB);
}

/* A transaction's errors are inside its reply. */
static const char *find_complaint(const redisReply *reply)
{
    for (gsize i = 0; i < redis_count(reply); i++)
        if (reply->element[i]->type == REDIS_REPLY_ERROR)
            return reply->element[i]->str;
    return reply->type == REDIS_REPLY_ERROR ? reply->str : NULL;
}

static GPtrArray *exchange(Redis *redis, const Commands *commands, GError **error)
{
    if (!channel_write(redis->channel, commands->text->str, commands->text->len, error))
        return NULL;
    g_autoptr(GPtrArray) replies = g_ptr_array_new_with_free_func(freeReplyObject);
    while (replies->len < commands->count) {
        redisReply *reply = read_reply(redis, error);
        if (!reply)
            return NULL;
        g_ptr_array_add(replies, reply);
        const char *complaint = find_complaint(reply);
        /* That a group exists already is what rbi wants, wherever it makes one. */
        if (complaint && !g_str_has_prefix(complaint, "BUSYGROUP"))
            return (refuse(redis, complaint, error), NULL);
    }
    return g_steal_pointer(&replies);
}

static bool connect_and_sign_in(Redis *redis, GError **error)
{
    const RedisPlace *place = redis->place;
    redis->channel = channel_open(place, error);
    if (!redis->channel)
        return false;
    redis->reader = redisReaderCreate();
    g_autoptr(GString) text = g_string_new(NULL);
    Commands greeting = {text, 0};
    g_autofree char *database = g_strdup_printf("%d", place->database);
    if (place->user)
        append_words(&greeting, (const char *[]){"AUTH", place->user, place->password ?: "", NULL});
    else if (place->password)
        append_words(&greeting, (const char *[]){"AUTH", place->password, NULL});
    if (place->database > 0)
        append_words(&greeting, (const char *[]){"SELECT", database, NULL});
    /* Redis hangs up on a long command from a stranger, and so would not say what it lacks. */
    append_words(&greeting, (const char *[]){"PING", NULL});
    g_autoptr(GPtrArray) replies = exchange(redis, &greeting, error);
    return replies != NULL;
}

static GPtrArray *try_once(Redis *redis, const Commands *commands, GError **error)
{
    GPtrArray *replies = redis->channel || connect_and_sign_in(redis, error)
                             ? exchange(redis, commands, error)
                             : NULL;
    if (!replies)
        disconnect(redis);
    return replies;
}

bool redis_is_connected(const Redis *redis)
{
    return redis->channel != NULL;
}

GPtrArray *redis_flush_all(Redis *redis, GError **error)
{
    g_autoptr(GString) text = redis->waiting.text;
    Commands commands = {text, redis->waiting.count};
    redis->waiting = (Commands){g_string_new(NULL), 0};
    bool may_be_stale = redis_is_connected(redis);
    g_autoptr(GError) cause = NULL;
    GPtrArray *replies = try_once(redis, &commands, &cause);
    if (may_be_stale && g_error_matches(cause, ABSENT_ERROR, ABSENT_HUNG_UP))
        return try_once(redis, &commands, error);
    if (cause)
        g_propagate_error(error, g_steal_pointer(&cause));
    return replies;
}

redisReply *redis_flush(Redis *redis, GError **error)
{
    g_autoptr(GPtrArray) replies = redis_flush_all(redis, error);
    return replies ? g_ptr_array_steal_index(replies, replies->len - 1) : NULL;
}

bool redis_do(Redis *redis, GError **error)
{
    g_autoptr(GPtrArray) replies = redis_flush_all(redis, error);
    return replies != NULL;
}

long long redis_now(Redis *redis, GError **error)
{
    redis_add(redis, "TIME");
    g_autoptr(redisReply) time = redis_flush(redis, error);
    const char *seconds = redis_string(redis_element(time, 0)) ?: "";
    const char *micros = redis_string(redis_element(time, 1)) ?: "";
    return time ? (long long)((guint32)g_ascii_strtoull(seconds, NULL, 10) * 1000ULL +
                              g_ascii_strtoull(micros, NULL, 10) / 1000 % 1000)
                : -1;
}

gsize redis_count(const redisReply *reply)
{
    return reply && reply->type == REDIS_REPLY_ARRAY ? reply->elements : 0;
}

const redisReply *redis_element(const redisReply *reply, gsize index)
{
    return index < redis_count(reply) ? reply->element[index] : NULL;
}

long long redis_integer(const redisReply *reply)
{
    return reply && reply->type == REDIS_REPLY_INTEGER ? reply->integer : 0;
}

const char *redis_string(const redisReply *reply)
{
    return reply && reply->type == REDIS_REPLY_STRING ? reply->str : NULL;
}

GBytes *redis_bytes(const redisReply *reply)
{
    return redis_string(reply) ? g_bytes_new(reply->str, reply->len) : NULL;
}
