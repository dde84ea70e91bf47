#include "execute/remote/settings.h"

#include <math.h>
#include <string.h>

#include "base/config.h"

#define SHORTEST_SECRET 16
#define LONGEST_SECRET 1000

static OperatorLog *servers_log;

void remote_be_patient(OperatorLog *log)
{
    servers_log = log;
}

static const char *queue_url(void)
{
    const char *url = config_get("RBI_QUEUE");
    return g_strcmp0(url, "sqlite") == 0 ? NULL : url;
}

bool remote_is_set(void)
{
    return queue_url() || config_get("RBI_EXECUTOR");
}

const char *remote_executor_secret(GError **error)
{
    const char *secret = config_get("RBI_EXECUTOR_SECRET");
    gsize length = 0;
    while (secret && g_ascii_isgraph(secret[length]))
        length++;
    if (length >= SHORTEST_SECRET && length <= LONGEST_SECRET && !secret[length])
        return secret;
    return error_null(error, ERROR_INPUT,
                      "RBI_EXECUTOR_SECRET %s\ngive the executor and its callers the same one, "
                      "of %d to %d characters with no space; openssl rand -hex 32 makes one",
                      secret ? "is too short, too long or not plain ASCII" : "is not set",
                      SHORTEST_SECRET, LONGEST_SECRET);
}

static bool read_executor(RemoteSettings *settings, const char *url, GError **error)
{
    g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_NONE, NULL);
    bool is_http = g_str_has_prefix(url, "http://") || g_str_has_prefix(url, "https://");
    if (!uri || !is_http || !*g_uri_get_host(uri) || g_uri_get_userinfo(uri) ||
        g_uri_get_query(uri) || g_uri_get_fragment(uri))
        return error_set(error, ERROR_INPUT,
                         "RBI_EXECUTOR is not an executor's address\n"
                         "give one with no password or query, as in https://runner:8751");
    settings->executor = g_strndup(url, strlen(url) - g_str_has_suffix(url, "/"));
    settings->secret = remote_executor_secret(error);
    return settings->secret != NULL;
}

RemoteSettings *remote_settings_read(GError **error)
{
    const char *queue = queue_url(), *executor = config_get("RBI_EXECUTOR");
    if (queue && executor)
        return error_null(error, ERROR_INPUT,
                          "RBI_QUEUE and RBI_EXECUTOR are both set\nunset one of them");
    g_autoptr(RemoteSettings) settings = g_new(RemoteSettings, 1);
    *settings = (RemoteSettings){.log = servers_log};
    double attempts;
    if (!config_read("RBI_REMOTE_WAIT", &settings->wait, error) ||
        !config_read("RBI_REMOTE_ATTEMPTS", &attempts, error) ||
        !config_read("RBI_QUEUE_LEASE", &settings->lease, error) ||
        (executor && !read_executor(settings, executor, error)) ||
        (queue && !(settings->redis = redis_place_parse(queue, error))))
        return NULL;
    settings->attempts = (int)attempts;
    if (servers_log && !config_get("RBI_REMOTE_WAIT"))
        settings->wait = INFINITY;
    return g_steal_pointer(&settings);
}

void remote_settings_free(RemoteSettings *settings)
{
    g_clear_pointer(&settings->redis, redis_place_free);
    g_free(settings->executor);
    g_free(settings);
}

bool remote_settings_check(GError **error)
{
    g_autoptr(RemoteSettings) settings = remote_settings_read(error);
    return settings != NULL;
}
