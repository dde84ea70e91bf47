#include "market/files/returns.h"

#include <math.h>
#include <string.h>

#include "base/message.h"
#include "market/cell.h"
#include "market/files/profile.h"

#define BASE 100
#define LEFT_BY_RUIN 1e-9 /* of the price, since one of 0 is no bar */

/* Patterns of keys. */
#define RETURN_NAME                                                                                      \
    "return|retorno|rendite|rendement|pctch|%ch|change%|收益率|涨跌幅|^(ret|retx|logret|mktrf|rf)" \
    "$"
#define FRENCH_TITLE "^thisfilewascreated|missingdataareindicatedby9999"

// clang-format off
#define WAYS_ON "if a gain of 1%% is 0.01, " PASS_AS("returns", "fraction") \
    "; if it is 1, " SETTING_AS("returns", "percent") \
    "; there are also " SETTING_AS("returns", "log") " and " SETTING_AS("returns", "ratio") \
    ", and for prices " SETTING_AS("returns", "none")
// clang-format on

static const char *const UNIT_WORDS[] = {
    [RETURNS_PERCENT] = "returns in percent",
    [RETURNS_FRACTION] = "returns as fractions",
    [RETURNS_LOG] = "log returns",
    [RETURNS_RATIO] = "ratios to the price before",
};

static bool titles_match(const Header *header, Rows *rows, const char *pattern)
{
    rows_rewind(rows, '\n');
    for (const Row *row; (row = rows_next(rows)) && row->line <= header->row->line;)
        if (cell_key_matches(row->cells[0], pattern))
            return true;
    return false;
}

static bool has_two_decimals(const GPtrArray *sample, int column)
{
    return g_regex_match_simple("\\.\\d\\d$", row_cell(sample->pdata[0], column), 0, 0);
}

static bool may_be_returns(const Profile *profile, const char *name, const Series *series)
{
    /* A total return index has the word in its name too. */
    bool is_named = cell_key_matches(name, RETURN_NAME) && profile->smallest < BASE / 2.0;
    bool are_ratios = series->name && profile->numbers >= 20 && profile->largest < 2 &&
                      3 * profile->crossings_of_one >= profile->numbers;
    return is_named || are_ratios || profile_swings(profile) || profile->sign_changes >= 4 ||
           profile->percents > 0 || (series->is_among_returns && profile->smallest < 2);
}

bool returns_detect(Returns *unit, const Header *header, Rows *rows, int column,
                    const Series *series, GError **error)
{
    g_autoptr(GPtrArray) sample =
        profile_take_sample(header, rows, (int[]){column, column, column, column});
    Profile profile = profile_column(sample, column);
    const char *name = series->name ?: header->row->cells[column];
    bool is_french = sample->len > 0 && titles_match(header, rows, FRENCH_TITLE) &&
                     has_two_decimals(sample, column) && profile.smallest < BASE / 2.0;
    *unit = is_french || may_be_returns(&profile, name, series) ? RETURNS_PERCENT : RETURNS_NONE;
    if (*unit == RETURNS_NONE || is_french)
        return true;

    /* A fraction cannot fall below -1, but a change in points can. */
    bool swings = profile_swings(&profile) || series->is_among_returns;
    bool is_named = cell_key_matches(name, RETURN_NAME);
    bool is_called_so = is_named || cell_key_matches(rows_path(rows), "return") ||
                        titles_match(header, rows, "return|mktrf");
    bool has_sign = profile.percents > 0 || cell_key_matches(name, "%|percent");
    if (!cell_key_matches(name, "log|cum|bps?$") &&
        (has_sign ? swings || is_named
                  : swings && is_called_so && fmin(profile.lowest, series->lowest) < -1))
        return true;
    return error_set(error, ERROR_INPUT,
                     "%s:%u: the column \"%s\" seems to hold returns, not prices, and does not "
                     "show their unit\n" WAYS_ON,
                     rows_path(rows), header->row->line, SHORT(cell_excerpt(name)));
}

static double growth(double value, Returns unit)
{
    if (unit == RETURNS_LOG)
        return exp(value);
    return unit == RETURNS_RATIO ? value : 1 + value / (unit == RETURNS_PERCENT ? 100 : 1);
}

/* After a real loss of everything there are only zeros, or the same again. */
static bool is_last_move(const Bars *bars, gsize row, Returns unit)
{
    const double *value = bars->columns[COLUMN_CLOSE];
    for (gsize later = row + 1; later < bars->count; later++)
        if (growth(value[later], unit) != 1 && growth(value[later], unit) != 0)
            return false;
    return true;
}

bool returns_compound(Bars *bars, Returns unit, const char *path, GError **error)
{
    double level = BASE;
    for (gsize row = 0; row < bars->count; row++) {
        double value = bars->columns[COLUMN_CLOSE][row];
        bool ends = growth(value, unit) == 0 && is_last_move(bars, row, unit);
        level *= ends ? LEFT_BY_RUIN : growth(value, unit);
        bars->count = ends ? row + 1 : bars->count;
        if (!(level > 0) || isinf(level))
            return error_set(error, ERROR_INPUT,
                             "%s:%u: among %s, %g takes the index %s\n"
                             "correct the row, or give the right unit with " SETTING("returns"),
                             path, bars->lines[row], UNIT_WORDS[unit], value,
                             level > 0 ? "beyond any number" : "to 0 or below");
        for (int role = 0; role < PRICE_COLUMNS; role++)
            bars->columns[role][row] = level;
    }
    return true;
}

void returns_warn(Returns unit, const char *path, Warnings *warnings)
{
    warnings_add(warnings, "compounded_returns",
                 "%s holds %s, which were compounded into an index from %d\n"
                 "for another unit, " PASS("returns"),
                 path, UNIT_WORDS[unit], BASE);
}
