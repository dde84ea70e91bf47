#include "ingest/download.h"

#include <string.h>

#include "base/config.h"
#include "base/http.h"
#include "base/log.h"
#include "base/message.h"
#include "base/text.h"
#include "ingest/limits.h"
#include "ingest/pattern.h"
#include "ingest/pdf_text.h"
#include "ingest/received.h"

#define BY_HAND "download the PDF in a browser, and " UPLOAD("pass that file")

/* An abstract, HTML or PDF link, a DOI, or a citation. Identifiers before 2007 name a subject. */
#define ARXIV_LINK                                                                                 \
    "(?i)^(?:(?:https?://)?(?:(?:www\\.|export\\.)?arxiv\\.org/(?:abs|pdf|html)/"                  \
    "|(?:dx\\.)?doi\\.org/10\\.48550/arxiv\\.)|arxiv:)"                                            \
    "((?:\\d{4}\\.\\d{4,5}|[a-z-]+(?:\\.[a-z]{2})?/\\d{7})(?:v\\d+)?)(?:\\.pdf)?/?(?:[?#].*)?$"

bool download_is_link(const char *location)
{
    g_autofree char *id = pattern_find(ARXIV_LINK, location);
    return id || http_looks_like_url(location);
}

static void show_progress(gsize received, void *user G_GNUC_UNUSED)
{
    g_autofree char *size = g_format_size_full(received, G_FORMAT_SIZE_IEC_UNITS);
    if (received)
        log_progress("ingest", "downloaded %s", size);
}

static bool check_response(const HttpResponse *response, const char *name, GError **error)
{
    long status = response->status;
    if (response->end == HTTP_BAD_URL || response->end == HTTP_TOO_MANY_REDIRECTS)
        return error_set(error, ERROR_INPUT, "%s\ncheck the link, or " BY_HAND, response->problem);
    if (response->end == HTTP_TOO_LARGE)
        return error_set(error, ERROR_INPUT, "%s\npass a file with only the pages that matter",
                         response->problem);
    if (response->end != HTTP_COMPLETE)
        return error_set(error, ERROR_UNAVAILABLE,
                         "%s\ncheck the network and any proxy, or " BY_HAND, response->problem);
    if (status == 404 || status == 410)
        return error_set(error, ERROR_INPUT, "%s was not found (HTTP %ld)\ncheck the link", name,
                         status);
    if (status == 408 || status == 429 || status >= 500)
        return error_set(error, ERROR_UNAVAILABLE,
                         "the server of %s is busy or failing (HTTP %ld)\ntry again later", name,
                         status);
    return status == 200 || error_set(error, ERROR_INPUT,
                                      "the server refused %s (HTTP %ld)\n" BY_HAND, name, status);
}

/* Returns the link without its credentials or query, which may hold a token. */
static char *name_link(const char *link)
{
    g_autofree char *bare = http_url_without_credentials(link);
    bare[strcspn(bare, "?#")] = '\0';
    return text_excerpt(bare, 200);
}

/* Browsers show a link's spaces as they are, and people copy them so. */
static char *escape_spaces(const char *link)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(link));
    GString *url = g_string_new(trimmed);
    g_string_replace(url, " ", "%20", 0);
    return g_string_free(url, FALSE);
}

Received *download_pdf(const char *link, bool is_from_stranger, GError **error)
{
    g_autofree char *id = pattern_find(ARXIV_LINK, link);
    g_autofree char *arxiv = config_get_base_url("RBI_ARXIV_URL", "https://arxiv.org");
    g_autofree char *url = id ? g_strconcat(arxiv, "/pdf/", id, NULL) : escape_spaces(link);
    g_autofree char *name = id ? g_strconcat("arXiv:", id, NULL) : name_link(link);
    g_autoptr(HttpResponse) response = http_send(&(HttpRequest){
        .url = url,
        .headers = (const char *[]){"Accept: application/pdf, */*", NULL},
        .max_bytes = PDF_LIMIT,
        .max_redirects = MOST_REDIRECTS,
        .is_from_stranger = is_from_stranger && !id, /* arXiv's address is the operator's */
        .timeout = DOWNLOAD_SECONDS,
        .stall_timeout = STALL_SECONDS,
        .on_tick = show_progress,
    });
    if (!check_response(response, name, error))
        return NULL;
    g_autoptr(GBytes) bytes = http_take_body(response);
    if (!pdf_has_header(bytes))
        return pdf_refuse(bytes, name, error), NULL;
    return received_new(bytes, "pdf", name);
}
