/* The bytes to and from Redis, over TCP or TLS. */
#pragma once

#include "execute/remote/redis_place.h"

typedef struct Channel Channel;

/* `place` must outlive it. Free with channel_close(). */
Channel *channel_open(const RedisPlace *place, GError **error);
void channel_close(Channel *channel);

bool channel_write(Channel *channel, const char *data, gsize size, GError **error);

/* Waits for at least one byte. Returns how many it read, or 0 on failure. */
gsize channel_read(Channel *channel, char *buffer, gsize size, GError **error);
