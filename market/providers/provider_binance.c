/* Binance's spot market, through its public mirror for market data. */
#include "market/providers/provider.h"

#define MILLISECOND (NANOSECONDS_PER_SECOND / 1000)
#define INVALID_SYMBOL (-1121)
#define ILLEGAL_CHARACTERS (-1100)

static char *page_path(const char *symbol, const char *interval, gint64 step G_GNUC_UNUSED,
                       gint64 from)
{
    return g_strdup_printf("/api/v3/klines?symbol=%s&interval=%s&startTime=%" G_GINT64_FORMAT
                           "&limit=1000",
                           symbol, interval, from / MILLISECOND);
}

static bool read_bar(const json_t *row, gint64 *time, double *values)
{
    const Column order[] = {COLUMN_OPEN, COLUMN_HIGH, COLUMN_LOW, COLUMN_CLOSE, COLUMN_VOLUME};
    return provider_read_array(row, MILLISECOND, order, time, values);
}

static bool is_unknown_symbol(long status G_GNUC_UNUSED, const json_t *body)
{
    json_int_t code = json_get_integer(body, "code");
    return code == INVALID_SYMBOL || code == ILLEGAL_CHARACTERS;
}

const Provider provider_binance = {
    .name = "binance",
    .label = "Binance",
    .market = "crypto",
    .url_setting = "RBI_BINANCE_URL",
    .default_url = "https://data-api.binance.vision",
    .example = "BTCUSDT",
    .intervals = (const char *const[]){"1s", "1m", "3m", "5m", "15m", "30m", "1h", "2h", "4h", "6h",
                                       "8h", "12h", "1d", "3d", "1w", NULL},
    .page_path = page_path,
    .read_bar = read_bar,
    .is_unknown_symbol = is_unknown_symbol,
};
