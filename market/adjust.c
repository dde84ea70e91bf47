#include "market/adjust.h"

#include <math.h>

#include "base/message.h"
#include "market/cell.h"
#include "market/payouts.h"

/* Whether `key` is like adjopen, adjustedopen, openadj or openadjusted for "open". */
static bool is_adjusted(const char *key, const char *column)
{
    g_autoptr(GString) rest = g_string_new(key);
    return g_string_replace(rest, column, "", 1) > 0 &&
           (g_str_equal(rest->str, "adj") || g_str_equal(rest->str, "adjusted"));
}

/* Yahoo's pages follow the name with a sentence, and R writes AAPL.Adjusted. */
bool adjust_is_adjusted_close(const char *key)
{
    return is_adjusted(key, "close") || g_str_has_prefix(key, "adjclose") ||
           (g_str_has_suffix(key, "adjusted") &&
            !g_regex_match_simple("unadj|open|high|low|vol", key, 0, 0));
}

static const double *find_adjusted(const Bars *bars, Column column)
{
    g_autofree char *plain = cell_key(bars->names[column]);
    for (guint i = STANDARD_COLUMNS; i < bars->column_count; i++) {
        g_autofree char *key = cell_key(bars->names[i]);
        if (column == COLUMN_CLOSE ? adjust_is_adjusted_close(key) : is_adjusted(key, plain))
            return bars->columns[i];
    }
    return NULL;
}

static bool differs(const Bars *bars, const double *adjusted)
{
    for (gsize row = 0; row < bars->count; row++)
        if (!isnan(adjusted[row]) && adjusted[row] != bars->columns[COLUMN_CLOSE][row])
            return true;
    return false;
}

static bool check_factors(const Bars *bars, const double *adjusted, const char *name,
                          GError **error)
{
    for (gsize row = 0; row < bars->count; row++) {
        double factor = adjusted[row] / bars->columns[COLUMN_CLOSE][row];
        if (isfinite(factor) && factor > 0)
            continue;
        return error_set(
            error, ERROR_INPUT,
            "%s: the bar at %s has no usable adjusted close\n" PASS_AS(
                "prices", "raw") ", or leave it out with " SETTING("from") " or " SETTING("to"),
            name, BAR_AT(bars, row));
    }
    return true;
}

/* A price with no adjusted column of its own moves with the close. The volume does not, since
 * the close's factor includes dividends. */
static void adjust_column(Bars *bars, Column column, const double *adjusted_close)
{
    const double *own = find_adjusted(bars, column), *close = bars->columns[COLUMN_CLOSE];
    double *values = bars->columns[column];
    for (gsize row = 0; row < bars->count; row++)
        if (own && !isnan(own[row]))
            values[row] = own[row];
        else if (column != COLUMN_VOLUME)
            values[row] = values[row] / close[row] * adjusted_close[row];
}

static bool apply_adjusted(Bars *bars, const double *adjusted, const char *name, Warnings *warnings,
                           GError **error)
{
    if (!check_factors(bars, adjusted, name, error))
        return false;
    /* The close follows the other prices, which are scaled by its raw value. */
    for (Column column = COLUMN_OPEN; column < STANDARD_COLUMNS; column++)
        adjust_column(bars, column, adjusted);
    warnings_add(warnings, "adjusted_prices",
                 "%s: prices adjusted for splits and dividends are used\n"
                 "for prices as they traded, " PASS_AS("prices", "raw"),
                 name);
    return true;
}

static bool apply_columns(Bars *bars, Prices prices, const char *name, Warnings *warnings,
                          GError **error)
{
    bool has_dividends_in =
        prices == PRICES_ADJUSTED || payouts_are_in_prices(bars, name, warnings);
    if (!has_dividends_in && !payouts_add_dividends(bars, name, warnings, error))
        return false;
    if (prices != PRICES_RAW)
        payouts_undo_splits(bars, name, warnings);
    return true;
}

bool adjust_prices(Bars *bars, const MarketOptions *options, const char *name, Warnings *warnings,
                   GError **error)
{
    Prices prices = options->prices ?: options->as_first_release ? PRICES_RAW : PRICES_DEFAULT;
    const double *adjusted = find_adjusted(bars, COLUMN_CLOSE);
    if (adjusted && !differs(bars, adjusted))
        return prices != PRICES_ADJUSTED || check_factors(bars, adjusted, name, error);
    if (adjusted && prices != PRICES_RAW)
        return apply_adjusted(bars, adjusted, name, warnings, error);
    if (adjusted) {
        warnings_add(warnings, "unadjusted_prices",
                     "%s: the raw prices are used, not the adjusted close\n"
                     "to allow for splits and dividends, " PASS_AS("prices", "adjusted"),
                     name);
        return options->as_first_release || payouts_add_dividends(bars, name, warnings, error);
    }
    /* The file's only close may be an adjusted one. */
    if (!options->as_first_release && !warnings_has(warnings, "adjusted_prices") &&
        !apply_columns(bars, prices, name, warnings, error))
        return false;
    if (prices == PRICES_ADJUSTED && !warnings_has(warnings, "adjusted_prices"))
        warnings_add(warnings, "unadjusted_prices",
                     "%s has no adjusted close, so its prices are used as they are", name);
    return true;
}
