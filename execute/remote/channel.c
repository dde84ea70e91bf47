#include "execute/remote/channel.h"

#include <curl/curl.h>
#include <fcntl.h>
#include <poll.h>

#include "base/config.h"
#include "base/http.h"
#include "execute/remote/errors.h"

/* No command of rbi's blocks for longer than a second. */
#define SILENCE_SECONDS 10

struct Channel {
    const RedisPlace *place;
    CURL *curl;
    curl_socket_t socket;
};

static int close_on_exec(void *unused G_GNUC_UNUSED, curl_socket_t socket,
                         curlsocktype purpose G_GNUC_UNUSED)
{
    return fcntl(socket, F_SETFD, FD_CLOEXEC) == 0 ? CURL_SOCKOPT_OK : CURL_SOCKOPT_ERROR;
}

/* The scheme only says whether to use TLS: curl stops once it has connected. */
static void configure(CURL *curl, const RedisPlace *place)
{
    g_autofree char *url =
        g_strconcat(place->is_tls ? "https://" : "http://", place->address, NULL);
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_CONNECT_ONLY, 1L);
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)SILENCE_SECONDS);
    curl_easy_setopt(curl, CURLOPT_SOCKOPTFUNCTION, close_on_exec);
    curl_easy_setopt(curl, CURLOPT_SSL_ENABLE_ALPN, 0L);
    curl_easy_setopt(curl, CURLOPT_SSLVERSION, (long)CURL_SSLVERSION_TLSv1_2);
    curl_easy_setopt(curl, CURLOPT_SSLCERT, config_get("RBI_QUEUE_CERT"));
    curl_easy_setopt(curl, CURLOPT_SSLKEY, config_get("RBI_QUEUE_KEY"));
    curl_easy_setopt(curl, CURLOPT_KEYPASSWD, ""); /* or OpenSSL would ask on the terminal */
    const char *trusted = config_get("RBI_REMOTE_CA") ?: http_trusted_certificates();
    if (trusted)
        curl_easy_setopt(curl, CURLOPT_CAINFO, trusted);
}

static bool explain(const RedisPlace *place, CURLcode code, GError **error)
{
    if (code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE)
        return error_set(error, ERROR_UNAVAILABLE,
                         "cannot verify the certificate of Redis at %s\ngive the host as the "
                         "certificate names it, and its authority's PEM file in RBI_REMOTE_CA",
                         place->address);
    if (code == CURLE_SSL_CERTPROBLEM || code == CURLE_BAD_FUNCTION_ARGUMENT)
        return error_set(error, ERROR_INPUT,
                         "cannot use RBI_QUEUE_CERT and RBI_QUEUE_KEY\n"
                         "give PEM files that match, with no password on the key");
    return absent(error, ABSENT_AWAY, "cannot reach Redis at %s: %s\ncheck that it is running%s",
                  place->address, curl_easy_strerror(code),
                  place->is_tls ? " with TLS, and RBI_QUEUE" : ", and RBI_QUEUE");
}

Channel *channel_open(const RedisPlace *place, GError **error)
{
    Channel *channel = g_new(Channel, 1);
    *channel = (Channel){place, curl_easy_init(), -1};
    configure(channel->curl, place);
    CURLcode code =
        curl_easy_perform(channel->curl)
            ?: curl_easy_getinfo(channel->curl, CURLINFO_ACTIVESOCKET, &channel->socket);
    if (code == CURLE_OK)
        return channel;
    channel_close(channel);
    return (explain(place, code, error), NULL);
}

void channel_close(Channel *channel)
{
    curl_easy_cleanup(channel->curl);
    g_free(channel);
}

static bool broke(const Channel *channel, GError **error)
{
    return absent(error, ABSENT_HUNG_UP,
                  "the connection to Redis at %s broke\ncheck that it is running; %s",
                  channel->place->address,
                  channel->place->is_tls ? "if it asks for a client's certificate, set "
                                           "RBI_QUEUE_CERT and RBI_QUEUE_KEY"
                                         : "if it speaks TLS, use rediss://");
}

static bool wait_for(const Channel *channel, short events, GError **error)
{
    struct pollfd wait = {channel->socket, events, 0};
    return poll(&wait, 1, SILENCE_SECONDS * 1000) != 0 ||
           absent(error, ABSENT_AWAY, "Redis at %s was silent for %d s\ncheck it, and the network",
                  channel->place->address, SILENCE_SECONDS);
}

bool channel_write(Channel *channel, const char *data, gsize size, GError **error)
{
    while (size > 0) {
        size_t sent = 0;
        CURLcode code = curl_easy_send(channel->curl, data, size, &sent);
        if (code == CURLE_AGAIN ? !wait_for(channel, POLLOUT, error)
                                : code != CURLE_OK && !broke(channel, error))
            return false;
        data += sent;
        size -= sent;
    }
    return true;
}

gsize channel_read(Channel *channel, char *buffer, gsize size, GError **error)
{
    size_t got = 0;
    CURLcode code;
    while ((code = curl_easy_recv(channel->curl, buffer, size, &got)) == CURLE_AGAIN)
        if (!wait_for(channel, POLLIN, error))
            return 0;
    return code == CURLE_OK && got > 0 ? got : broke(channel, error);
}
