/* `rbi serve`: the HTTP server and the workers, from start to a clean stop. */
#pragma once

#include "web/http/site.h"

typedef void ServiceReady(const char *url, const char *sign_in_link);

/* Returns after SIGTERM or SIGINT. Calls `ready` once it answers requests. */
bool service_run(const SiteOptions *options, int workers, ServiceReady *ready, GError **error);

/* Returns the address that the latest server had. Free with g_free(). */
char *service_last_url(GError **error);
