/* A price provider's answer, after a line with its status and the spec: "200 binance:BTCUSDT:1d".
 */
#include "tests/fuzz/fuzz.h"

#include <math.h>

#include "base/http.h"
#include "market/providers/page.h"

static long status;
static GBytes *page;

/* The linker puts this in the place of http_send(), so nothing is asked of a network. */
HttpResponse *answer_with_page(const HttpRequest *request) __asm__("__wrap_http_send");
HttpResponse *answer_with_page(const HttpRequest *request G_GNUC_UNUSED)
{
    require(page);
    HttpResponse *response = g_new0(HttpResponse, 1);
    response->status = status;
    response->body = g_string_new_len(bytes_text(page), (gssize)g_bytes_get_size(page));
    response->content_type = g_strdup("");
    return response;
}

FUZZ(page)
{
    for (const char *const *key = provider_key_settings(); *key; key++)
        g_setenv(*key, "none", TRUE);
    g_setenv("RBI_FETCH_BACKOFF", "0", TRUE);
    g_autofree char *line = input_split(input, &page);
    char *spec = NULL;
    status = g_ascii_strtoll(line, &spec, 10);

    g_autoptr(GError) error = NULL;
    g_autoptr(Feed) feed = feed_parse(g_strchug(spec), &error);
    Span span = {feed ? feed->provider->origin : 0, END_OF_TIME, NULL};
    g_autoptr(Page) read = feed ? page_fetch(feed, &span, &error) : NULL;
    const Bars *bars = read ? read->bars : NULL;
    g_clear_pointer(&page, g_bytes_unref);
    require_explained(bars, error);
    require_clean(error ? error->message : "");
    if (!bars)
        return;
    require(status == 200);
    require_bars(bars);
    for (gsize i = 0; i < bars->count; i++)
        for (Column column = 0; column < COLUMN_VOLUME; column++)
            require(isfinite(bars->columns[column][i]));
}
