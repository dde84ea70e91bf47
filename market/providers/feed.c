#include "market/providers/feed.h"

#include <string.h>

#include "base/config.h"
#include "market/bar_size.h"

#define SYMBOL_LIMIT 32
#define MOST_SYMBOLS 500

static const gint64 UNITS[] = {
    ['s'] = NANOSECONDS_PER_SECOND, ['m'] = NANOSECONDS_PER_MINUTE,  ['h'] = NANOSECONDS_PER_HOUR,
    ['d'] = NANOSECONDS_PER_DAY,    ['w'] = 7 * NANOSECONDS_PER_DAY,
};

const Provider *feed_find_provider(const char *spec)
{
    const char *colon = strchr(spec, ':');
    g_autofree char *name = colon ? g_strndup(spec, colon - spec) : NULL;
    return name ? provider_named(name) : NULL;
}

char *feed_list_examples(void)
{
    return g_strdup("alpaca:SPY:1d, binance:BTCUSDT:1d, ecb:EURUSD:1d");
}

bool feed_is_symbol(const char *text)
{
    gsize length = strspn(text, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS ".-_");
    return g_ascii_isalnum(*text) && text[length] == '\0' && length <= SYMBOL_LIMIT;
}

gint64 feed_step_of(const char *interval)
{
    char *unit = NULL;
    gint64 count = g_ascii_strtoll(interval, &unit, 10);
    return count * (g_str_equal(unit, "mo") ? SIZE_OF_MONTH : UNITS[(guchar)*unit]);
}

/* `text` may be NULL where there is no choice. */
static bool set_interval(Feed *feed, const char *text, GError **error)
{
    const Provider *provider = feed->provider;
    feed->step = provider->least_step;
    if (!provider->intervals[0])
        return !text || error_set(error, ERROR_INPUT,
                                  "%s has no intervals: each series comes at its own pace\n"
                                  "write it like %s",
                                  provider->name, SHORT(provider_example_spec(provider)));
    text = text ?: provider->intervals[0];
    /* 1D and 4H are common spellings, but 1M is a month. */
    feed->interval = strchr(text, 'M') ? g_strdup(text) : g_ascii_strdown(text, -1);
    if (!g_strv_contains(feed->provider->intervals, feed->interval)) {
        g_autofree char *known = g_strjoinv(", ", (char **)feed->provider->intervals);
        return error_set(error, ERROR_INPUT, "%s has no interval \"%s\"\nuse one of %s",
                         feed->provider->name, EXCERPT(text, 20), known);
    }
    feed->step = feed_step_of(feed->interval);
    return true;
}

static bool set_url(Feed *feed, GError **error)
{
    const Provider *provider = feed->provider;
    feed->url = config_get_base_url(provider->url_setting, provider->default_url);
    return g_uri_split_network(feed->url, G_URI_FLAGS_NONE, NULL, &feed->host, NULL, NULL) ||
           error_set(error, ERROR_INPUT, "%s is not a URL\ngive one such as %s, or unset it",
                     provider->url_setting, provider->default_url);
}

GStrv feed_split(const char *spec, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(spec, ":", 3);
    g_auto(GStrv) specs = g_strsplit(*parts[1] ? parts[1] : " ", ",", -1);
    if (g_strv_length(specs) > MOST_SYMBOLS)
        return error_null(error, ERROR_INPUT,
                          "this names more than the limit of %d symbols\ndivide them among several",
                          MOST_SYMBOLS);
    for (char **each = specs; *each; each++) {
        g_autofree char *symbol = *each;
        *each = g_strjoin(":", parts[0], g_strstrip(symbol), parts[2], NULL);
    }
    return g_steal_pointer(&specs);
}

Feed *feed_parse(const char *spec, GError **error)
{
    g_autoptr(Feed) feed = g_new0(Feed, 1);
    g_auto(GStrv) parts = g_strsplit(spec, ":", 4);
    feed->provider = feed_find_provider(spec);
    const Provider *provider = feed->provider;
    guint fewest = provider && (!provider->intervals[0] || !provider->intervals[1]) ? 2 : 3;
    if (!provider || g_strv_length(parts) < fewest || g_strv_length(parts) > 3 ||
        !feed_is_symbol(parts[1]))
        return error_null(error, ERROR_INPUT,
                          "\"%s\" is not PROVIDER:SYMBOL:INTERVAL\n"
                          "write it like %s, with a symbol of up to %d characters",
                          EXCERPT(spec, 80),
                          SHORT(provider ? provider_example_spec(provider) : feed_list_examples()),
                          SYMBOL_LIMIT);
    if (!set_interval(feed, parts[2], error) || !set_url(feed, error))
        return NULL;
    feed->symbol = g_ascii_strup(parts[1], -1);
    feed->spec = provider_spec(provider, feed->symbol, feed->interval);
    return g_steal_pointer(&feed);
}

void feed_free(Feed *feed)
{
    g_free(feed->spec);
    g_free(feed->symbol);
    g_free(feed->interval);
    g_free(feed->url);
    g_free(feed->host);
    g_free(feed);
}

void *feed_refuse_symbol(const Feed *feed, GError **error)
{
    const Provider *provider = feed->provider;
    return error_null(error, ERROR_INPUT, "%s has no symbol %s\nspell it as %s does, like %s",
                      provider->name, feed->symbol, provider->name,
                      provider->examples ?: provider->example);
}

bool feed_is_set(const Feed *feed)
{
    return feed->provider->is_set && feed->provider->is_set(feed->symbol);
}

Bars *feed_new_bars(const Feed *feed)
{
    Bars *bars = bars_new();
    for (const char *const *name = feed->provider->extra_columns; name && *name; name++)
        bars_add_column(bars, *name);
    return bars;
}
