#include "market/payouts.h"

#include <math.h>
#include <string.h>

#include "base/message.h"
#include "market/cases.h"
#include "market/cell.h"
#include "market/flow_columns.h"
#include "market/number.h"

/* Names as cell_key() gives them. Each list starts with yfinance's. */
static const char *const DIVIDEND_NAMES[] = {
    "dividends", "dividend",     "divcash",       "dividendamount",   "exdividend", "div",
    "dividende", "cashdividend", "cashdividends", "dividendpershare", "dividendo",  NULL,
};
static const char *const SPLIT_NAMES[] = {
    "stocksplits", "stocksplit",  "splits",           "split",
    "splitratio",  "splitfactor", "splitcoefficient", NULL,
};

/* The log of how much likelier the prices must be to have fallen by the dividends than not. */
#define STRONG_EVIDENCE 5

/* No fund pays this much of its price a year, on most of a dozen bars or more. */
#define HIGHEST_STEADY_YIELD 0.15
#define FEWEST_STEADY 12

static const double *find_column(const Bars *bars, const char *const *names)
{
    for (; *names; names++)
        for (guint i = STANDARD_COLUMNS; i < bars->column_count; i++) {
            g_autofree char *key = cell_key(bars->names[i]);
            if (g_str_equal(key, *names))
                return bars->columns[i];
        }
    return NULL;
}

bool payouts_names_dividends(const char *name)
{
    g_autofree char *key = cell_key(name);
    return g_strv_contains(DIVIDEND_NAMES, key);
}

bool payouts_names_splits(const char *name)
{
    g_autofree char *key = cell_key(name);
    return g_strv_contains(SPLIT_NAMES, key);
}

bool payouts_parse_ratio(const char *cell, double *ratio)
{
    char *mark;
    double shares = g_ascii_strtod(cell, &mark), before;
    const char *rest = mark + strspn(mark, ":/ -for");
    if (rest == mark || !number_parse(rest, '.', &before) || !(shares > 0 && before > 0))
        return false;
    *ratio = shares / before;
    return isfinite(*ratio);
}

/* A bar without a split has 1, 0 or nothing. */
static double ratio_at(const double *splits, gsize row)
{
    return splits[row] > 0 ? splits[row] : 1;
}

/* Sources write two for one as 2 or as 0.5. Returns the power of the listed ratio by which the
 * price falls at a split: 1, -1, or 0 where it does not jump. */
static int find_split_power(const Bars *bars, const double *splits)
{
    const double *close = bars->columns[COLUMN_CLOSE];
    double products = 0, squares = 0;
    for (gsize row = 1; splits && row < bars->count; row++) {
        double listed = log(ratio_at(splits, row)), fall = log(close[row - 1] / close[row]);
        if (isfinite(fall)) {
            products += listed * fall;
            squares += listed * listed;
        }
    }
    return (products > squares / 2) - (products < -squares / 2);
}

bool payouts_list_splits(const Bars *bars)
{
    return find_split_power(bars, find_column(bars, SPLIT_NAMES)) != 0;
}

void payouts_apply_splits(Bars *bars, const double *splits, int power)
{
    double shares = 1;
    for (gsize row = bars->count - 1; row > 0; row--) {
        shares *= pow(ratio_at(splits, row), power);
        for (guint i = 0; i < bars->column_count; i++)
            if (i < COLUMN_VOLUME || g_str_equal(bars->names[i], FLOW_DIVIDEND))
                bars->columns[i][row - 1] /= shares;
        bars->columns[COLUMN_VOLUME][row - 1] *= shares;
    }
}

void payouts_undo_splits(Bars *bars, const char *name, Warnings *warnings)
{
    const double *splits = find_column(bars, SPLIT_NAMES);
    int power = find_split_power(bars, splits);
    if (power == 0)
        return;
    payouts_apply_splits(bars, splits, power);
    warnings_add(warnings, "adjusted_prices",
                 "%s: prices adjusted for the splits that it lists are used\n"
                 "for prices as they traded, " PASS_AS("prices", "raw"),
                 name);
}

/* Nobody holds anything before the first bar. */
static Cases count_dividends(const Bars *bars, const double *dividends)
{
    Cases paid = {0};
    for (gsize row = 1; dividends && row < bars->count; row++)
        if (dividends[row] != 0 && !isnan(dividends[row]))
            cases_add(&paid, row);
    return paid;
}

/* A price that leaves its dividends out opens lower by each, give or take an ordinary night. */
static bool falls_by_dividends(const Bars *bars, const double *dividends)
{
    double evidence = 0, noise = 0;
    for (gsize row = 1; row < bars->count; row++) {
        double before = bars->columns[COLUMN_CLOSE][row - 1], yield = dividends[row] / before;
        double fall = 1 - bars->columns[COLUMN_OPEN][row] / before;
        if (yield > 0)
            evidence += yield * (fall - yield / 2);
        else
            noise += fall * fall / (double)bars->count;
    }
    return evidence > STRONG_EVIDENCE * noise;
}

bool payouts_are_in_prices(const Bars *bars, const char *name, Warnings *warnings)
{
    const double *dividends = find_column(bars, (const char *[]){DIVIDEND_NAMES[0], NULL});
    if (count_dividends(bars, dividends).count == 0 ||
        !find_column(bars, (const char *[]){SPLIT_NAMES[0], NULL}) || payouts_list_splits(bars) ||
        falls_by_dividends(bars, dividends))
        return false;
    warnings_add(warnings, "adjusted_prices",
                 "%s has the columns of yfinance's adjusted prices, so its dividends are in them\n"
                 "if they are not, rename the column Stock Splits to Splits",
                 name);
    return true;
}

static bool check_dividends(const Bars *bars, const double *each, Cases paid, const char *name,
                            GError **error)
{
    const char *advice =
        "give the money for each share on its ex-dividend date alone, or pass " SETTING_AS(
            "prices", "adjusted") " to pay none";
    double yields = 0;
    for (gsize row = 1; row < bars->count; row++) {
        double yield = each[row] == 0 ? 0 : each[row] / bars->columns[COLUMN_CLOSE][row - 1];
        yields += yield;
        if (yield >= 0 && yield < 1)
            continue;
        return error_set(error, ERROR_INPUT, "%s: the dividend at %s is %.4g%% of the price\n%s",
                         name, BAR_AT(bars, row), 100 * yield, advice);
    }
    double years = ((double)bars->time[bars->count - 1] - (double)bars->time[0]) /
                   (365.0 * NANOSECONDS_PER_DAY);
    return paid.count < MAX(FEWEST_STEADY, bars->count / 2) ||
           yields / years <= HIGHEST_STEADY_YIELD ||
           error_set(error, ERROR_INPUT,
                     "%s has a dividend on %zu of its %zu bars, which would pay %.0f%% a year\n%s",
                     name, paid.count, bars->count, 100 * yields / years, advice);
}

bool payouts_add_dividends(Bars *bars, const char *name, Warnings *warnings, GError **error)
{
    const double *dividends = find_column(bars, DIVIDEND_NAMES);
    Cases paid = count_dividends(bars, dividends);
    if (paid.count == 0)
        return true;
    double *each = flow_add(bars, FLOW_DIVIDEND, name, error);
    if (!each)
        return false;
    for (gsize row = 1; row < bars->count; row++)
        each[row] = isnan(dividends[row]) ? 0 : dividends[row];
    warnings_add(warnings, "paid_dividends",
                 "%s: %zu dividend%s from %s will be paid in cash\n"
                 "if the prices include them already, " PASS_AS("prices", "adjusted"),
                 name, paid.count, cases_plural(paid), BAR_AT(bars, paid.first));
    return check_dividends(bars, each, paid, name, error);
}
