/* Tiingo's end-of-day prices for stocks and funds. */
#include "market/providers/provider.h"

#include <math.h>

#include "market/stamp.h"

#define START_OF_1950 (-631152000 * NANOSECONDS_PER_SECOND)

static const char *const FIELDS[] = {
    "open",   "high",     "low",       "close",   "volume",      "adjOpen", "adjHigh",
    "adjLow", "adjClose", "adjVolume", "divCash", "splitFactor", NULL,
};

static char *page_path(const char *symbol, const char *interval G_GNUC_UNUSED,
                       gint64 step G_GNUC_UNUSED, gint64 from)
{
    return g_strdup_printf("/tiingo/daily/%s/prices?startDate=%.10s", symbol,
                           SHORT(bar_time_format(from)));
}

static bool read_bar(const json_t *row, gint64 *time, double *values)
{
    for (guint i = 0; FIELDS[i]; i++) {
        if (provider_read_number(json_object_get(row, FIELDS[i]), &values[i]))
            continue;
        if (i < COLUMN_VOLUME)
            return false;
        values[i] = NAN;
    }
    Stamp stamp;
    return stamp_parse(json_get_string(row, "date") ?: "", ORDER_UNKNOWN, &stamp) &&
           stamp_local_time(&stamp, time);
}

const Provider provider_tiingo = {
    .name = "tiingo",
    .label = "Tiingo",
    .market = "stocks",
    .url_setting = "RBI_TIINGO_URL",
    .default_url = "https://api.tiingo.com",
    .key_setting = "TIINGO_API_KEY",
    .key_header = "Authorization: Token ",
    .example = "AAPL",
    .intervals = (const char *const[]){"1d", NULL},
    .extra_columns = FIELDS + STANDARD_COLUMNS,
    .origin = START_OF_1950,
    .rewrites_history = true,
    .page_path = page_path,
    .read_bar = read_bar,
    .is_unknown_symbol = provider_is_not_found,
};
