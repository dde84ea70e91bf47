/* A request's query and body. The first line is its method and path, and the second its
 * Content-Type. However the body is split, what is taken from it is the same. No handler runs. */
#include "tests/fuzz/fuzz.h"

#include <sys/socket.h>

#include "base/paths.h"
#include "web/api/inputs.h"
#include "web/api/routes.h"
#include "web/http/body.h"

#define UPLOAD_LIMIT 1000

static bool feed(Body *body, GBytes *bytes, bool is_split, GError **error)
{
    gsize size = g_bytes_get_size(bytes);
    for (gsize at = 0, piece; at < size; at += piece) {
        piece = is_split ? input_piece(bytes, at) : size;
        if (!body_feed(body, bytes_text(bytes) + at, piece, error))
            return false;
    }
    return true;
}

static json_t *describe_upload(const Upload *upload)
{
    if (!upload->folder)
        return json_null();
    require_clean(upload->name);
    require(*upload->name && !strchr(".-", *upload->name) && !strchr(upload->name, '/'));
    require(upload->size <= UPLOAD_LIMIT);
    return json_pack("[s, s, b]", upload->name, g_checksum_get_string(upload->checksum),
                     upload->is_code);
}

/* Returns all that a handler would get, or NULL if the request is refused. */
static json_t *take(Request request, GBytes *bytes, bool is_split)
{
    g_autoptr(json_t) input = json_object();
    request.input = input;
    g_autoptr(GError) error = NULL;
    Body *body = body_start(&request, &error);
    bool is_taken = body && feed(body, bytes, is_split, &error) && body_finish(body, &error);
    g_clear_pointer(&body, body_free);
    g_autoptr(json_t) settings = is_taken ? inputs_to_request(input, &error) : NULL;
    require_explained(settings, error);
    require(!error || problem_form(error).status < MHD_HTTP_INTERNAL_SERVER_ERROR);

    json_t *taken = settings ? json_pack("[O, o]", input, describe_upload(&request.upload)) : NULL;
    upload_clear(&request.upload);
    return taken;
}

static enum MHD_Result on_request(void *bytes, struct MHD_Connection *connection, const char *url,
                                  const char *method, const char *version G_GNUC_UNUSED,
                                  const char *data G_GNUC_UNUSED, size_t *size G_GNUC_UNUSED,
                                  void **state G_GNUC_UNUSED)
{
    g_autofree char *path = g_utf8_make_valid(url, -1), *subject = NULL;
    Request request = {connection, .method = method, .path = path};
    request.route = route_find(method, path, &subject);
    request.subject = subject;
    request.caller.account =
        (Account){LOCAL_ACCOUNT, {[QUOTA_UPLOAD] = UPLOAD_LIMIT, [QUOTA_DISK] = G_MAXINT64}};
    if (!request.route)
        return MHD_NO;
    g_autoptr(json_t) whole = take(request, bytes, false);
    g_autoptr(json_t) split = take(request, bytes, true);
    require(!whole == !split && (!whole || json_equal(whole, split)));

    g_autofree char *uploads = path_in_home("uploads");
    g_autoptr(GDir) left = g_dir_open(uploads, 0, NULL);
    require(!left || !g_dir_read_name(left));
    return MHD_NO;
}

/* libmicrohttpd holds the query and the headers, so it gets those, over a pair of sockets. */
FUZZ(body)
{
    g_autoptr(GBytes) rest = NULL;
    g_autoptr(GBytes) body = NULL;
    g_autofree char *line = input_split(input, &rest), *type = input_split(rest, &body);
    g_autofree char *head =
        g_strdup_printf("%s HTTP/1.1\r\nHost: rbi\r\nContent-Type: %s\r\n\r\n", line, type);
    int ends[2];
    require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) == 0);
    g_auto(Fd) client = ends[0];
    require(fd_write_all(client, head, MIN(strlen(head), 16 * KIB)));

    struct MHD_Daemon *daemon =
        MHD_start_daemon(MHD_USE_NO_LISTEN_SOCKET, 0, NULL, NULL, on_request, body, MHD_OPTION_END);
    struct sockaddr address = {.sa_family = AF_UNIX};
    require(daemon && MHD_add_connection(daemon, ends[1], &address, sizeof address));
    MHD_run(daemon);
    MHD_stop_daemon(daemon);
}
