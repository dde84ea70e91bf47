/* For whoever runs the server. */
#include "web/api/handlers.h"
#include "web/http/counters.h"
#include "web/http/problem.h"
#include "web/server_log.h"

/* Anyone may ask, so the cause goes only to the log. */
bool show_health(Request *request, GError **error)
{
    Account local;
    g_autoptr(GError) cause = NULL;
    if (account_find(LOCAL_ACCOUNT, &local, &cause))
        return reply_json(request, MHD_HTTP_OK, json_pack("{s:s}", "status", "ok"));
    server_log_error("checking health", cause);
    return problem_set(error, PROBLEM_UNAVAILABLE,
                       "the store cannot be used\nsee the server's log");
}

bool show_metrics(Request *request, GError **error)
{
    if (!account_is_local(request_account(request)))
        return problem_set(error, PROBLEM_FORBIDDEN,
                           "the metrics count every account's work\n"
                           "use a token from: rbi token create " LOCAL_ACCOUNT);
    char *text = counters_render(error);
    return text && reply_text(request, MHD_HTTP_OK, "text/plain; version=0.0.4", text);
}
