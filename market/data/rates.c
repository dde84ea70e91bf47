#include "market/data/rates.h"

#include <math.h>

#include "base/message.h"
#include "market/bar_size.h"
#include "market/cell.h"
#include "market/data/names.h"
#include "market/files/column_roles.h"
#include "market/files/csv.h"
#include "market/home.h"
#include "market/providers/fetch.h"
#include "market/snapshot.h"

#define DAYS_BEFORE 7 /* the first bar, which hold the rate that was in force on it */

/* Patterns of a column's name, as cell_key() gives it. */
static const struct {
    const char *pattern;
    double per_whole;
} UNITS[] = {
    {"fraction|decimal", 1},
    {"bps?$|basispoints", 1e4},
    {"%|percent|pct|^(rate)?(" ROLE_PERCENT_SERIES ")$", 100},
};

void rates_free(Rates *rates)
{
    g_free(rates->time);
    g_free(rates->value);
    g_free(rates->name);
    g_free(rates);
}

void rates_set_unit(Rates *rates, double per_whole)
{
    for (gsize i = 0; i < rates->count; i++)
        rates->value[i] /= per_whole;
    rates->has_unit = true;
}

/* Exchanges stamp a payment some milliseconds after its hour. */
static gint64 nearest_second(gint64 time)
{
    gint64 half = time < 0 ? -NANOSECONDS_PER_SECOND / 2 : NANOSECONDS_PER_SECOND / 2;
    return (time + half) / NANOSECONDS_PER_SECOND * NANOSECONDS_PER_SECOND;
}

Rates *rates_from_column(const Bars *bars, guint column, const char *heading, const char *spec,
                         GError **error)
{
    g_autoptr(Rates) rates = g_new0(Rates, 1);
    rates->name = text_excerpt(spec, 200);
    rates->time = g_new(gint64, bars->count);
    rates->value = g_new(double, bars->count);
    for (gsize row = 0; row < bars->count; row++)
        if (isfinite(bars->columns[column][row])) {
            rates->time[rates->count] = nearest_second(bars->time[row]);
            rates->value[rates->count++] = bars->columns[column][row];
        }
    if (rates->count == 0)
        return error_null(
            error, ERROR_INPUT,
            "the column %s has no rate on these bars\nwiden " SETTING("from") " and " SETTING("to"),
            rates->name);
    rates->is_rf = g_regex_match(cell_pattern("^(rate: )?RF$"), heading, 0, NULL);
    g_autofree char *key = cell_key(heading);
    for (gsize i = 0; i < G_N_ELEMENTS(UNITS) && !rates->has_unit; i++)
        if (g_regex_match(cell_pattern(UNITS[i].pattern), key, 0, NULL))
            rates_set_unit(rates, UNITS[i].per_whole);
    return g_steal_pointer(&rates);
}

/* A name that was added as prices, such as a Treasury bill's yield in bars, gives its close. */
static Rates *from_name(const char *name, GError **error)
{
    g_autoptr(json_t) record = names_read(name, error);
    g_autoptr(Bars) bars = record ? snapshot_load(json_get_string(record, "sha256"), error) : NULL;
    if (!bars)
        return NULL;
    if (bars->universe)
        return error_null(error, ERROR_INPUT,
                          "%s holds several series\nadd a file with one series of rates", name);
    bool is_of_rates = json_get_flag(record, "rates");
    guint column = is_of_rates ? bars->column_count - 1 : COLUMN_CLOSE;
    for (guint i = STANDARD_COLUMNS; i < bars->column_count && column == COLUMN_CLOSE; i++)
        if (role_is_rate_name(bars->names[i]))
            column = i;
    return rates_from_column(bars, column, bars->names[column], name, error);
}

/* The period is the bars' own affair: a rate from before it still holds. */
static Bars *read_file(const char *path, const json_t *given, Warnings *warnings, GError **error)
{
    g_autoptr(MarketOptions) options = market_options_parse(given, error);
    if (!options)
        return NULL;
    options->from = G_MININT64;
    options->until = G_MAXINT64;
    options->columns = NULL;
    options->is_of_rates = true;
    g_autoptr(Warnings) found = warnings_new();
    Bars *bars = csv_read(path, options, found, error);
    warnings_remove(found, "empty_rows"); /* holidays */
    if (bars)
        json_array_extend(warnings, found);
    return bars;
}

static Rates *from_file(const char *path, const json_t *options, Warnings *warnings, GError **error)
{
    g_autoptr(json_t) for_any_symbol = json_deep_copy(options);
    json_object_del(for_any_symbol, "symbol");
    json_object_del(for_any_symbol, "sheet");
    g_autoptr(Bars) bars = read_file(path, NULL, warnings, NULL);
    if (!bars && json_object_size(options) > json_object_size(for_any_symbol))
        bars = read_file(path, options, warnings, NULL);
    if (!bars)
        bars = read_file(path, for_any_symbol, warnings, error);
    return bars ? rates_from_column(bars, STANDARD_COLUMNS, bars->names[STANDARD_COLUMNS], path,
                                    error)
                : NULL;
}

static Rates *from_feed(const char *spec, const Bars *bars, Warnings *warnings, GError **error)
{
    g_autoptr(Feed) feed = feed_parse(spec, error);
    if (!feed)
        return NULL;
    Holds holds = feed->provider->holds;
    bool is_rf = holds == HOLDS_RETURNS && g_str_equal(feed->symbol, "RF");
    if (feed->provider->market && !is_rf)
        return error_null(error, ERROR_INPUT,
                          "%s holds no rates\ngive those of a provider such as treasury:3M, "
                          "french:RF:1mo or binance-funding:BTCUSDT",
                          feed->spec);
    gint64 end = bars->time[bars->count - 1] + bar_size_of(bars);
    MarketOptions period = {.from = (day_number(bars->time[0]) - DAYS_BEFORE) * SIZE_OF_DAY,
                            .until = (day_number(end) + 1) * SIZE_OF_DAY + feed->step};
    g_autoptr(Bars) all = fetch_bars(feed, &period, FETCH_OR_USE_CACHE, warnings, error);
    if (!all)
        return NULL;
    if (all->count == 0)
        return error_null(
            error, ERROR_INPUT,
            "%s has no rates for these bars; it has %s\ncheck the symbol and the period",
            feed->spec, feed->provider->has);
    /* A slow series' values lie further out. */
    bars_keep(all, MAX(bars_find(all, period.from), 2) - 2,
              MIN(bars_find(all, period.until) + 2, all->count));
    Rates *rates = rates_from_column(all, COLUMN_CLOSE, "", feed->spec, error);
    if (rates) {
        rates_set_unit(rates, holds == HOLDS_PAYMENTS ? 1 : 100);
        rates->basis = holds == HOLDS_PAYMENTS ? RATES_PAYMENTS : RATES_YEARLY;
        rates->is_rf = is_rf;
    }
    return rates;
}

Rates *rates_load(const char *spec, const Bars *bars, const json_t *options, Warnings *warnings,
                  GError **error)
{
    if (feed_find_provider(spec))
        return from_feed(spec, bars, warnings, error);
    if (names_has(spec))
        return from_name(spec, error);
    if (market_may_read_files() && g_path_is_absolute(spec))
        return from_file(spec, options, warnings, error);
    g_autofree char *wanted = cell_key(spec);
    for (guint i = STANDARD_COLUMNS; i < bars->column_count; i++) {
        g_autofree char *key = cell_key(bars->names[i]);
        if (g_str_equal(key, wanted) && !flow_is_named(bars->names[i]))
            return rates_from_column(bars, i, bars->names[i], bars->names[i], error);
    }
    return error_null(error, ERROR_INPUT,
                      market_may_read_files()
                          ? "there is no file, saved data or column of the bars called "
                            "\"%s\"\ngive a CSV file with the columns Date and Rate"
                          : "the account has no data, and the bars no column, called \"%s\"\n"
                            "upload a CSV file with the columns Date and Rate, and give its name",
                      EXCERPT(spec, 200));
}
