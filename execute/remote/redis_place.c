#include "execute/remote/redis_place.h"

#include <string.h>

#include "base/config.h"
#include "base/secrets.h"

#define DEFAULT_PORT 6379

static char *copy_unless_empty(const char *text)
{
    return text && *text ? g_strdup(text) : NULL;
}

static bool read_database(const char *path, guint64 *number)
{
    *number = 0;
    return strlen(path) <= 1 || g_ascii_string_to_unsigned(path + 1, 10, 0, 65535, number, NULL);
}

/* The URL may hold a password, so no message quotes it. */
RedisPlace *redis_place_parse(const char *url, GError **error)
{
    bool is_tls = g_str_has_prefix(url, "rediss://");
    g_autoptr(GUri) uri = is_tls || g_str_has_prefix(url, "redis://")
                              ? g_uri_parse(url, G_URI_FLAGS_HAS_PASSWORD, NULL)
                              : NULL;
    guint64 database;
    if (!uri || !*g_uri_get_host(uri) || g_uri_get_query(uri) || g_uri_get_fragment(uri) ||
        !read_database(g_uri_get_path(uri), &database))
        return error_null(error, ERROR_INPUT,
                          "RBI_QUEUE is neither \"sqlite\" nor the address of Redis\n"
                          "give redis://HOST:PORT, or rediss:// for TLS; a password with signs "
                          "such as / or # goes in RBI_QUEUE_PASSWORD");

    const char *host = g_uri_get_host(uri), *user = g_uri_get_user(uri);
    const char *password = g_uri_get_password(uri) ?: config_get("RBI_QUEUE_PASSWORD");
    /* As redis-cli reads it, a word alone before the @ is the password. */
    if (!password)
        password = g_steal_pointer(&user);
    static bool is_masked;
    if (!is_masked)
        secrets_add(password);
    is_masked = true;

    int port = g_uri_get_port(uri) < 0 ? DEFAULT_PORT : g_uri_get_port(uri);
    RedisPlace *place = g_new(RedisPlace, 1);
    *place =
        (RedisPlace){g_strdup_printf(strchr(host, ':') ? "[%s]:%d" : "%s:%d", host, port),
                     copy_unless_empty(user), copy_unless_empty(password), (int)database, is_tls};
    return place;
}

void redis_place_free(RedisPlace *place)
{
    g_free(place->address);
    g_free(place->user);
    g_free(place->password);
    g_free(place);
}
