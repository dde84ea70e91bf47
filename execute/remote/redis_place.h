/* Where a Redis server is, and how to log in to it. */
#pragma once

#include "base/error.h"

typedef struct {
    char *address;         /* HOST:PORT, which is all that may be shown */
    char *user, *password; /* may be NULL */
    int database;
    bool is_tls;
} RedisPlace;

/* Takes redis[s]://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE], and from then on masks the password.
 * Free with redis_place_free(). */
RedisPlace *redis_place_parse(const char *url, GError **error);
void redis_place_free(RedisPlace *place);
