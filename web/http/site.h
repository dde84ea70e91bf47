/* Where the server listens, and the names under which it answers. */
#pragma once

#include "base/file.h"

#define DEFAULT_LISTEN "127.0.0.1:8750"

/* Any may be NULL. */
typedef struct {
    const char *listen;            /* HOST:PORT; port 0 takes a free one */
    const char *url;               /* as clients write it */
    const char *certificate, *key; /* PEM files */
    bool is_for_programs;          /* no browser uses it, so it needs no name */
} SiteOptions;

typedef struct {
    Fd socket;
    char *url, *host;
    bool is_loopback, is_for_programs;
    bool is_https; /* by its own certificate, or else by a proxy's */
    GBytes *certificate, *key;
} Site;

/* Refuses to carry people's credentials over a network in the clear. Free with site_close(). */
Site *site_open(const SiteOptions *options, GError **error);

void site_close(Site *site);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Site, site_close)

bool site_is_behind_proxy(const Site *site);

/* Whether a Host header names this site. Under any other name, a stranger's page could read it. */
bool site_has_host(const Site *site, const char *header);

/* Whether an Origin header is this site's, for a request with that Host header. */
bool site_has_origin(const Site *site, const char *origin, const char *host);
