#include "web/http/daemon.h"

#include <poll.h>
#include <string.h>

#include "base/config.h"
#include "web/http/deadlines.h"

#define MOST_CONNECTIONS 512
#define CLOSING_CONNECTIONS 128 /* have given up their places, and their threads are ending */
#define MOST_FROM_ONE_ADDRESS 96
#define SLOWEST_BYTES_PER_SECOND 16384
#define BEARER "Bearer "
#define TLS_VERSIONS "NORMAL:-VERS-ALL:+VERS-TLS1.3:+VERS-TLS1.2"

static atomic_bool is_stopping;

int connection_socket(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

bool socket_has_hung_up(int socket, int milliseconds)
{
    return poll(&(struct pollfd){socket, POLLRDHUP, 0}, 1, milliseconds) > 0;
}

const char *header_bearer_token(const char *header)
{
    bool is_bearer = g_ascii_strncasecmp(header, BEARER, strlen(BEARER)) == 0;
    return is_bearer ? header + strlen(BEARER) : NULL;
}

static Deadline *deadline_of(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

void connection_set_deadline(struct MHD_Connection *connection, gint64 time)
{
    deadline_set(deadline_of(connection), time);
}

void connection_keep(struct MHD_Connection *connection, bool is_kept)
{
    deadline_keep(deadline_of(connection), is_kept);
}

gint64 daemon_body_deadline(const Daemon *daemon, gint64 started, gint64 received)
{
    return started + daemon->patience + received / SLOWEST_BYTES_PER_SECOND * G_USEC_PER_SEC;
}

static void on_connection(void *user, struct MHD_Connection *connection, void **deadline,
                          enum MHD_ConnectionNotificationCode code)
{
    const Daemon *daemon = user;
    if (code == MHD_CONNECTION_NOTIFY_CLOSED) {
        deadline_free(*deadline);
        return;
    }
    deadlines_make_room(MOST_CONNECTIONS);
    *deadline = deadline_new(connection_socket(connection));
    deadline_set(*deadline, g_get_monotonic_time() + daemon->patience);
}

bool daemon_start(Daemon *daemon, Site *site, MHD_AccessHandlerCallback on_request,
                  MHD_RequestCompletedCallback on_request_end, GError **error)
{
    double seconds = 0;
    if (!config_read("RBI_SERVE_CLIENT_TIMEOUT", &seconds, error))
        return false;
    *daemon = (Daemon){.site = site, .patience = (gint64)(seconds * G_USEC_PER_SEC)};

    struct MHD_OptionItem tls[4] = {{MHD_OPTION_END}};
    if (site->certificate) {
        tls[0] = (struct MHD_OptionItem){MHD_OPTION_HTTPS_MEM_CERT, 0,
                                         (void *)bytes_text(site->certificate)};
        tls[1] =
            (struct MHD_OptionItem){MHD_OPTION_HTTPS_MEM_KEY, 0, (void *)bytes_text(site->key)};
        tls[2] = (struct MHD_OptionItem){MHD_OPTION_HTTPS_PRIORITIES, 0, (void *)TLS_VERSIONS};
    }
    bool sees_clients = site->certificate && !site->is_loopback && !site->is_for_programs;
    daemon->handle = MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC |
            (site->certificate ? MHD_USE_TLS : 0),
        0, NULL, NULL, on_request, daemon, MHD_OPTION_LISTEN_SOCKET, site->socket,
        MHD_OPTION_CONNECTION_LIMIT, MOST_CONNECTIONS + CLOSING_CONNECTIONS,
        MHD_OPTION_PER_IP_CONNECTION_LIMIT, sees_clients ? MOST_FROM_ONE_ADDRESS : 0,
        MHD_OPTION_NOTIFY_COMPLETED, on_request_end, daemon, MHD_OPTION_NOTIFY_CONNECTION,
        on_connection, daemon, MHD_OPTION_ARRAY, tls, MHD_OPTION_END);
    if (daemon->handle)
        return true;
    if (site->certificate)
        return error_set(error, ERROR_INPUT,
                         "cannot use the certificate and its key\n"
                         "give PEM files that match, with no password on the key");
    return error_set(error, ERROR_UNAVAILABLE,
                     "cannot start the HTTP server\ncheck the limits on threads and open files");
}

bool daemon_is_stopping(void)
{
    return is_stopping;
}

void daemon_drain(Daemon *daemon, gint64 deadline)
{
    is_stopping = true;
    MHD_quiesce_daemon(daemon->handle);
    shutdown(daemon->site->socket, SHUT_RDWR);
    while (daemon->under_way > 0 && g_get_monotonic_time() < deadline)
        g_usleep(G_USEC_PER_SEC / 100);
}

void daemon_stop(Daemon *daemon)
{
    MHD_stop_daemon(daemon->handle);
}
