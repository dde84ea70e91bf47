#include "web/http/site.h"

#include <errno.h>
#include <netdb.h>
#include <string.h>

#include "base/address.h"
#include "base/text.h"

#define PEM_LIMIT MIB
#define PEM_ADVICE "give --tls-cert this server's own chain, and --tls-key its one key, both as PEM"

typedef struct addrinfo AddressList;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AddressList, freeaddrinfo)

/* Returns the host of HOST or HOST:PORT, or NULL for anything more. */
static char *split_host(const char *authority, int *port)
{
    g_autofree char *url = g_strconcat("http://", authority, NULL);
    char *host = NULL;
    if (!strpbrk(authority, "/?#@%\\ "))
        g_uri_split_network(url, G_URI_FLAGS_NONE, NULL, &host, port, NULL);
    return host;
}

static bool is_loopback_host(const char *host)
{
    struct sockaddr_storage address;
    return g_ascii_strcasecmp(host, "localhost") == 0 ||
           (address_parse(host, &address) && address_is_loopback((struct sockaddr *)&address));
}

static bool listen_on(Site *site, const char *place, GError **error)
{
    int port = -1;
    g_autofree char *host = split_host(place, &port), *shown = text_excerpt(place, 80);
    g_autofree char *service = g_strdup_printf("%d", port);
    g_autoptr(AddressList) found = NULL;
    if (!host || port < 0 ||
        getaddrinfo(host, service, &(AddressList){.ai_socktype = SOCK_STREAM}, &found) != 0)
        return error_set(error, ERROR_INPUT,
                         "--listen is \"%s\"\ngive HOST:PORT, as in " DEFAULT_LISTEN, shown);
    site->is_loopback = address_is_loopback(found->ai_addr);
    if (!site->is_loopback && !site->url && !site->is_for_programs)
        return error_set(error, ERROR_INPUT,
                         "%s is open to other machines, and so needs a name\ngive --url "
                         "https://NAME, with --tls-cert and --tls-key or behind a proxy",
                         shown);
    site->socket = socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    return (site->socket >= 0 &&
            setsockopt(site->socket, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
            bind(site->socket, found->ai_addr, found->ai_addrlen) == 0 &&
            listen(site->socket, SOMAXCONN) == 0) ||
           error_set(error, ERROR_UNAVAILABLE,
                     "cannot listen on %s: %s\ngive another place with --listen HOST:PORT", shown,
                     g_strerror(errno));
}

static void name_after_socket(Site *site)
{
    struct sockaddr_storage address;
    socklen_t size = sizeof address;
    char host[NI_MAXHOST] = "", port[NI_MAXSERV] = "";
    getsockname(site->socket, (struct sockaddr *)&address, &size);
    getnameinfo((struct sockaddr *)&address, size, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    site->is_https = site->certificate;
    site->host = g_strdup(host);
    site->url = g_uri_join(G_URI_FLAGS_NONE, site->is_https ? "https" : "http", NULL, host,
                           (int)g_ascii_strtoll(port, NULL, 10), "", NULL, NULL);
}

static bool take_url(Site *site, const char *url, GError **error)
{
    site->url = g_ascii_strdown(url, (gssize)strlen(url) - g_str_has_suffix(url, "/"));
    site->is_https = g_str_has_prefix(site->url, "https://");
    if (g_str_is_ascii(url) && (site->is_https || g_str_has_prefix(site->url, "http://")))
        site->host = split_host(strstr(site->url, "//") + 2, NULL);
    if (!site->host)
        return error_set(error, ERROR_INPUT,
                         "--url is \"%s\"\ngive one with no path, as in https://rbi.example.com",
                         EXCERPT(url, 80));
    return site->is_https || (is_loopback_host(site->host) && !site->certificate) ||
           error_set(error, ERROR_INPUT,
                     "%s would carry credentials in the clear\ngive an https:// address",
                     EXCERPT(url, 80));
}

static bool read_certificate(Site *site, const SiteOptions *options, GError **error)
{
    if (!options->certificate || !options->key)
        return (!options->certificate && !options->key) ||
               error_set(error, ERROR_INPUT, "--tls-cert and --tls-key go together\ngive both");
    site->certificate = file_read_advising(options->certificate, PEM_LIMIT, PEM_ADVICE, error);
    site->key =
        site->certificate ? file_read_advising(options->key, PEM_LIMIT, PEM_ADVICE, error) : NULL;
    return site->key != NULL;
}

Site *site_open(const SiteOptions *options, GError **error)
{
    g_autoptr(Site) site = g_new0(Site, 1);
    site->socket = -1;
    site->is_for_programs = options->is_for_programs;
    if (!read_certificate(site, options, error) ||
        (options->url && !take_url(site, options->url, error)) ||
        !listen_on(site, options->listen ?: DEFAULT_LISTEN, error))
        return NULL;
    if (!site->url)
        name_after_socket(site);
    return g_steal_pointer(&site);
}

void site_close(Site *site)
{
    fd_clear(&site->socket);
    g_clear_pointer(&site->certificate, g_bytes_unref);
    g_clear_pointer(&site->key, g_bytes_unref);
    g_free(site->url);
    g_free(site->host);
    g_free(site);
}

bool site_is_behind_proxy(const Site *site)
{
    return site->is_https && !site->certificate;
}

/* The port is not compared, since a tunnel may give the site another. */
bool site_has_host(const Site *site, const char *header)
{
    g_autofree char *host = header ? split_host(header, NULL) : NULL;
    return host && (g_ascii_strcasecmp(host, site->host) == 0 || is_loopback_host(host));
}

bool site_has_origin(const Site *site, const char *origin, const char *host)
{
    g_autofree char *own = g_strconcat(site->is_https ? "https://" : "http://", host, NULL);
    return g_ascii_strcasecmp(origin, site->url) == 0 || g_ascii_strcasecmp(origin, own) == 0;
}
