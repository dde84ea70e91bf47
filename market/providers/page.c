#include "market/providers/page.h"

#include <string.h>

#include "base/config.h"
#include "base/file.h"
#include "base/http.h"
#include "base/log.h"
#include "base/provider_words.h"
#include "market/providers/answer.h"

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
    {200, false, "answered with something other than bars", CHECK_URL, URL_SETTING},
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

/* Returns the provider's own words, or "". */
static char *find_reason(const HttpResponse *response)
{
    static const char *const MEMBERS[] = {"msg", "message", "detail", "error_message"};
    const char *text = response->body->str;
    g_autoptr(json_t) body = json_loadb(text, response->body->len, 0, NULL);
    bool is_plain_text = !body && !strchr(text, '<') && strlen(text) == response->body->len;
    const char *reason = is_plain_text ? text : NULL;
    for (gsize i = 0; !reason && i < G_N_ELEMENTS(MEMBERS); i++)
        reason = json_get_string(body, MEMBERS[i]);
    return text_excerpt(reason ?: "", 200);
}

static Refusal find_refusal(const Provider *provider, const HttpResponse *response)
{
    g_autofree char *reason = find_reason(response);
    for (const ProviderLimit *limit = provider->limits; limit && limit->cause; limit++)
        if ((!limit->status || limit->status == response->status) &&
            g_regex_match_simple(limit->words, reason, G_REGEX_CASELESS, 0))
            return (Refusal){0, limit->is_retried, limit->cause, limit->advice, NO_SETTING};
    /* A bad key in the query is only a bad request. */
    const char *parameter = provider->keys->parameter;
    bool blames_key = response->status == 400 && parameter && strstr(reason, parameter);
    for (gsize i = 0; i < G_N_ELEMENTS(REFUSALS); i++)
        if (REFUSALS[i].status == (blames_key ? 401 : response->status))
            return REFUSALS[i];
    return response->status >= SERVER_FAULT.status ? SERVER_FAULT : OTHER_REFUSAL;
}

static bool waits_once;

void page_wait_only_once(void)
{
    waits_once = true;
}

/* Returns what went wrong if that may soon pass, or NULL. */
static const char *find_passing_fault(const Provider *provider, const HttpResponse *response)
{
    bool is_silent = response->end == HTTP_STALLED || response->end == HTTP_TIMED_OUT;
    if (response->end == HTTP_BROKEN || (is_silent && !waits_once))
        return response->problem;
    if (response->end != HTTP_COMPLETE || response->status == 200 ||
        response->retry_after > LONGEST_WAIT)
        return NULL;
    Refusal refusal = find_refusal(provider, response);
    return refusal.is_retried ? refusal.cause : NULL;
}

static HttpResponse *send_with_retries(const Feed *feed, const HttpRequest *request, double backoff)
{
    for (int attempt = 1;; attempt++) {
        g_autoptr(HttpResponse) response = http_send(request);
        const char *fault = find_passing_fault(feed->provider, response);
        if (attempt == ATTEMPTS || !fault)
            return g_steal_pointer(&response);
        double wait = MAX(backoff * (1 << (attempt - 1)), (double)response->retry_after);
        log_step("data", "%s: %s; trying again in %g s", feed->spec, fault, wait);
        g_usleep((gulong)(wait * G_USEC_PER_SEC));
    }
}

static HttpResponse *ask(const Feed *feed, const Span *span, GError **error)
{
    const Provider *provider = feed->provider;
    g_autofree char *key_advice =
        provider_lacks_key(provider) ? provider_advise_key(provider) : NULL;
    if (key_advice)
        return error_null(error, ERROR_INPUT, "%s needs a key\nset %s; %s", provider->name,
                          SHORT(provider_list_keys(provider, " and ")), key_advice);
    double timeout = 0, backoff = 0;
    if (!config_read("RBI_FETCH_TIMEOUT", &timeout, error) ||
        !config_read("RBI_FETCH_BACKOFF", &backoff, error))
        return NULL;
    g_autofree char *path = provider->page_path(feed, span);
    if (!path)
        return feed_refuse_symbol(feed, error);

    g_autoptr(GString) url = g_string_append(g_string_new(feed->url), path);
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    if (provider->read_bar)
        g_strv_builder_add(lines, "Accept: application/json");
    for (const ProviderKey *key = provider->keys; key->setting; key++) {
        const char *value = config_get(key->setting);
        g_autofree char *text = key->header ? g_strconcat(key->header, value, NULL)
                                            : g_uri_escape_string(value, NULL, FALSE);
        if (key->header)
            g_strv_builder_add(lines, text);
        else
            g_string_append_printf(url, "&%s=%s", key->parameter, text);
    }
    g_auto(GStrv) headers = g_strv_builder_end(lines);
    HttpRequest request = {
        .url = url->str,
        .headers = (const char *const *)headers,
        .max_bytes = PAGE_LIMIT,
        .max_redirects = provider->keys->setting ? 0 : 3,
        .stall_timeout = timeout,
        .timeout = 10 * timeout,
    };
    return send_with_retries(feed, &request, backoff);
}

static char *advise(const Provider *provider, const Refusal *refusal, long retry_after)
{
    if (retry_after > 0)
        return g_strdup_printf("try again in %ld s, as it asks", retry_after);
    if (refusal->setting == KEY_SETTING && !provider->keys->setting)
        refusal = &OTHER_REFUSAL;
    g_autofree char *keys = provider_list_keys(provider, " and ");
    const char *settings[] = {"", keys, provider->url_setting};
    return g_strconcat(refusal->advice, settings[refusal->setting], NULL);
}

static Page *explain(const Feed *feed, const HttpResponse *response, const json_t *body,
                     GError **error)
{
    const Provider *provider = feed->provider;
    if (response->end != HTTP_COMPLETE)
        return error_null(error, ERROR_UNAVAILABLE, "%s: %s\n" CHECK_URL "%s", provider->name,
                          response->problem, provider->url_setting);
    if (provider->is_unknown_symbol &&
        provider->is_unknown_symbol(response->status, body, response->body->str))
        return feed_refuse_symbol(feed, error);
    g_autofree char *said = find_reason(response);
    g_autofree char *reason = provider_words_quote(provider->name, response->status, said);
    Refusal refusal = find_refusal(provider, response);
    g_autofree char *advice = advise(provider, &refusal, response->retry_after);
    return error_null(error, ERROR_UNAVAILABLE, "%s %s (HTTP %ld)%s\n%s", provider->name,
                      refusal.cause, response->status, reason, advice);
}

static bool is_newest_first(const Feed *feed, const json_t *rows)
{
    double values[BARS_MAX_COLUMNS];
    gint64 first = 0, last = 0;
    const json_t *bottom = json_array_get(rows, json_array_size(rows) - 1);
    return feed->provider->read_bar(feed, json_array_get(rows, 0), &first, values) &&
           feed->provider->read_bar(feed, bottom, &last, values) && first > last;
}

/* Fails unless every row is a bar, and they are in order. */
static bool read_json(const Feed *feed, const json_t *body, Page *page)
{
    const Provider *provider = feed->provider;
    const json_t *rows =
        provider->rows_member ? json_object_get(body, provider->rows_member) : body;
    if (!json_is_array(rows) && !(provider->rows_member && json_is_null(rows)))
        return false;
    const char *token =
        provider->token_member ? json_get_string(body, provider->token_member) : NULL;
    page->token = token && *token ? g_strdup(token) : NULL;
    gsize count = json_array_size(rows);
    bool is_reversed = is_newest_first(feed, rows);
    for (gsize i = 0; i < count; i++) {
        double values[BARS_MAX_COLUMNS];
        gint64 time = 0;
        const json_t *row = json_array_get(rows, is_reversed ? count - 1 - i : i);
        if (!provider->read_bar(feed, row, &time, values) ||
            !answer_add_row(page->bars, time, values))
            return false;
    }
    return true;
}

/* A damaged archive is the provider's fault, and so sets no error here. */
static bool read_csv(const Feed *feed, const Span *span, const GString *text, Page *page,
                     GError **error)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(text->str, text->len);
    g_autoptr(GError) cause = NULL;
    bool is_zip = g_str_has_prefix(text->str, "PK\3\4");
    g_autoptr(GPtrArray) parts = is_zip ? container_unpack(bytes, feed->spec, &cause) : NULL;
    if (cause && cause->code != ERROR_INPUT)
        g_propagate_error(error, g_steal_pointer(&cause));
    if (is_zip && !parts)
        return false;
    g_autoptr(Rows) rows =
        rows_open(parts ? parts->pdata[0] : &(Part){feed->spec, .bytes = bytes}, NULL, 0, NULL);
    if (!rows)
        return false;
    rows_rewind(rows, ',');
    return feed->provider->read_table(feed, span, rows, page, error) && rows_check(rows, NULL);
}

Page *page_fetch(const Feed *feed, const Span *span, GError **error)
{
    g_autoptr(HttpResponse) response = ask(feed, span, error);
    if (!response)
        return NULL;
    g_autoptr(json_t) body = json_loadb(response->body->str, response->body->len, 0, NULL);
    g_autoptr(Page) page = g_memdup2(&(Page){.bars = feed_new_bars(feed)}, sizeof(Page));
    g_autoptr(GError) cause = NULL;
    if (response->end == HTTP_COMPLETE && response->status == 200 &&
        (feed->provider->read_bar ? read_json(feed, body, page)
                                  : read_csv(feed, span, response->body, page, &cause)))
        return g_steal_pointer(&page);
    if (!cause)
        return explain(feed, response, body, error);
    g_propagate_error(error, g_steal_pointer(&cause));
    return NULL;
}

void page_free(Page *page)
{
    bars_free(page->bars);
    g_free(page->token);
    g_free(page);
}
