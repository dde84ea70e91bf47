#include "market/providers/page.h"

#include <string.h>

#include "base/config.h"
#include "base/file.h"
#include "base/http.h"
#include "base/log.h"

#define PAGE_LIMIT (32 * MIB)
#define ATTEMPTS 5
#define LONGEST_WAIT 120 /* seconds */

#define LATER "try again later"
#define CHECK_KEY "check the key in "
#define CHECK_URL "check the network, any proxy, and the base URL in "

typedef enum {
    NO_SETTING,
    KEY_SETTING,
    URL_SETTING,
} Setting;

typedef struct {
    int status;
    bool is_retried;
    const char *cause;
    const char *advice;
    Setting setting; /* whose name ends the advice */
} Refusal;

static const Refusal REFUSALS[] = {
    {401, false, "refused the key", CHECK_KEY, KEY_SETTING},
    {403, false, "refused access", CHECK_KEY, KEY_SETTING},
    {408, true, "timed out", LATER, NO_SETTING},
    /* Each further request lengthens the ban. */
    {418, false, "has banned this address for too many requests", LATER, NO_SETTING},
    {429, true, "limits the rate of requests", LATER, NO_SETTING},
    {451, false, "does not serve this region", "use another provider, or another host in ",
     URL_SETTING},
};
static const Refusal SERVER_FAULT = {500, true, "is failing", LATER, NO_SETTING};
static const Refusal OTHER_REFUSAL = {400, false, "refused the request", CHECK_URL, URL_SETTING};

static const Refusal *find_refusal(long status)
{
    for (gsize i = 0; i < G_N_ELEMENTS(REFUSALS); i++)
        if (REFUSALS[i].status == status)
            return &REFUSALS[i];
    return status >= SERVER_FAULT.status ? &SERVER_FAULT : &OTHER_REFUSAL;
}

static bool is_worth_retrying(const HttpResponse *response)
{
    if (response->end != HTTP_COMPLETE)
        return response->end == HTTP_BROKEN || response->end == HTTP_STALLED ||
               response->end == HTTP_TIMED_OUT;
    return find_refusal(response->status)->is_retried && response->retry_after <= LONGEST_WAIT;
}

static HttpResponse *send_with_retries(const Feed *feed, const HttpRequest *request, double backoff)
{
    for (int attempt = 1;; attempt++) {
        g_autoptr(HttpResponse) response = http_send(request);
        if (attempt == ATTEMPTS || !is_worth_retrying(response))
            return g_steal_pointer(&response);
        double wait = MAX(backoff * (1 << (attempt - 1)), (double)response->retry_after);
        log_step("data", "%s: %s; trying again in %g s", feed->spec,
                 response->problem ?: find_refusal(response->status)->cause, wait);
        g_usleep((gulong)(wait * G_USEC_PER_SEC));
    }
}

static HttpResponse *ask(const Feed *feed, gint64 from, GError **error)
{
    const Provider *provider = feed->provider;
    const char *key = provider->key_setting ? config_get(provider->key_setting) : NULL;
    if (provider->key_setting && !key)
        return error_null(error, ERROR_INPUT,
                          "%s needs a key\nget a free one from its web site, and set %s",
                          provider->name, provider->key_setting);
    double timeout = 30, backoff = 1;
    if (!config_get_number("RBI_FETCH_TIMEOUT", 0.1, 3600, &timeout, error) ||
        !config_get_number("RBI_FETCH_BACKOFF", 0, 60, &backoff, error))
        return NULL;

    g_autofree char *path = provider->page_path(feed->symbol, feed->interval, feed->step, from);
    g_autofree char *url = g_strconcat(feed->url, path, NULL);
    g_autofree char *credential = key ? g_strconcat(provider->key_header, key, NULL) : NULL;
    HttpRequest request = {
        .url = url,
        .headers = (const char *[]){"Accept: application/json", credential, NULL},
        .max_bytes = PAGE_LIMIT,
        .max_redirects = key ? 0 : 3,
        .stall_timeout = timeout,
        .timeout = 10 * timeout,
    };
    return send_with_retries(feed, &request, backoff);
}

/* Returns the provider's own words as ": ...", or "". */
static char *quote_reason(const HttpResponse *response, const json_t *body)
{
    bool is_plain_text = !body && !strchr(response->body->str, '<');
    const char *reason = is_plain_text ? response->body->str : json_get_string(body, "msg") ?: json_get_string(body, "message");
    return g_strconcat(*EXCERPT(reason ?: json_get_string(body, "detail") ?: "", 200) ? ": " : "", EXCERPT(reason ?: json_get_string(body, "detail") ?: "", 200), NULL);
}

static char *advise(const Provider *provider, const Refusal *refusal, long retry_after)
{
    if (retry_after > 0)
        return g_strdup_printf("try again in %ld s, as it asks", retry_after);
    if (refusal->setting == KEY_SETTING && !provider->key_setting)
        refusal = &OTHER_REFUSAL;
    const char *settings[] = {"", provider->key_setting, provider->url_setting};
    return g_strconcat(refusal->advice, settings[refusal->setting], NULL);
}

static Bars *explain(const Feed *feed, const HttpResponse *response, const json_t *body,
                     GError **error)
{
    const Provider *provider = feed->provider;
    if (response->end != HTTP_COMPLETE)
        return error_null(error, ERROR_UNAVAILABLE, "%s: %s\n" CHECK_URL "%s", provider->name,
                          response->problem, provider->url_setting);
    if (provider->is_unknown_symbol(response->status, body))
        return error_null(error, ERROR_INPUT, "%s has no symbol %s\nspell it as %s does, like %s",
                          provider->name, feed->symbol, provider->name, provider->example);
    g_autofree char *reason = quote_reason(response, body);
    if (response->status == 200)
        return error_null(error, ERROR_UNAVAILABLE,
                          "%s answered with something other than bars%s\n" CHECK_URL "%s",
                          provider->name, reason, provider->url_setting);
    const Refusal *refusal = find_refusal(response->status);
    g_autofree char *advice = advise(provider, refusal, response->retry_after);
    return error_null(error, ERROR_UNAVAILABLE, "%s %s (HTTP %ld)%s\n%s", provider->name,
                      refusal->cause, response->status, reason, advice);
}

static bool is_newest_first(const Provider *provider, const json_t *rows)
{
    double values[BARS_MAX_COLUMNS];
    gint64 first = 0, last = 0;
    return provider->read_bar(json_array_get(rows, 0), &first, values) &&
           provider->read_bar(json_array_get(rows, json_array_size(rows) - 1), &last, values) &&
           first > last;
}

/* NULL unless every row is a bar, and they are in order. */
static Bars *read_bars(const Feed *feed, const json_t *rows)
{
    g_autoptr(Bars) bars = feed_new_bars(feed);
    gsize count = json_array_size(rows);
    bool is_reversed = is_newest_first(feed->provider, rows);
    for (gsize i = 0; i < count; i++) {
        double values[BARS_MAX_COLUMNS];
        gint64 time = 0;
        const json_t *row = json_array_get(rows, is_reversed ? count - 1 - i : i);
        if (!feed->provider->read_bar(row, &time, values) || (i > 0 && time <= bars->time[i - 1]) ||
            !bars_append(bars, time, values))
            return NULL;
    }
    return g_steal_pointer(&bars);
}

Bars *page_fetch(const Feed *feed, gint64 from, GError **error)
{
    g_autoptr(HttpResponse) response = ask(feed, from, error);
    if (!response)
        return NULL;
    g_autoptr(json_t) body = json_loadb(response->body->str, response->body->len, 0, NULL);
    bool has_rows =
        response->end == HTTP_COMPLETE && response->status == 200 && json_is_array(body);
    return (has_rows ? read_bars(feed, body) : NULL) ?: explain(feed, response, body, error);
}
