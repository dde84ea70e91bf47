/* A connection to Redis, for one thread. hiredis writes the commands and reads the replies, and
 * libcurl carries them, since Debian's hiredis has no TLS. */
#pragma once

#include <hiredis.h>

#include "execute/remote/errors.h"
#include "execute/remote/redis_place.h"

typedef struct Redis Redis;

/* It connects when it is first used, and again after any failure. `place` must outlive it. */
Redis *redis_new(const RedisPlace *place);
void redis_free(Redis *redis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Redis, redis_free)

G_DEFINE_AUTOPTR_CLEANUP_FUNC(redisReply, freeReplyObject)

/* Adds a command, in hiredis's format, to those that the next redis_flush() sends. */
void redis_add(Redis *redis, const char *format, ...);

/* The same, from words that end in NULL. */
void redis_add_words(Redis *redis, const char *const *words);

/* Sends them, and returns the last one's reply. An error reply to any is a failure. If the
 * connection had gone stale they are sent again, so each must be safe to repeat. Free with
 * freeReplyObject(). */
redisReply *redis_flush(Redis *redis, GError **error);

/* The same, with every reply; and where no reply matters. */
GPtrArray *redis_flush_all(Redis *redis, GError **error);
bool redis_do(Redis *redis, GError **error);

/* False before its first use, and after a failure. */
bool redis_is_connected(const Redis *redis);

/* Returns Redis's own clock in milliseconds, or -1. No two machines' clocks need agree. */
long long redis_now(Redis *redis, GError **error);

/* These take NULL, and a reply of any type. Only redis_bytes() copies, for the caller to free. */
const redisReply *redis_element(const redisReply *reply, gsize index);
gsize redis_count(const redisReply *reply);
long long redis_integer(const redisReply *reply);
const char *redis_string(const redisReply *reply);
GBytes *redis_bytes(const redisReply *reply);
