#include "market/files/profile.h"

#include <math.h>
#include <string.h>

#include "market/cell.h"
#include "market/number.h"
#include "market/stamp.h"

bool profile_is_missing_code(const char *cell)
{
    double value = 0;
    return g_str_has_prefix(cell, "-99") && number_parse_either(cell, &value) &&
           (value == -99.99 || value == -999);
}

static bool has_number(const Row *row, const int *columns)
{
    for (int role = 0; role < PRICE_COLUMNS; role++) {
        const char *cell = row_cell(row, columns[role]);
        if (number_is_valid(cell) && !profile_is_missing_code(cell))
            return true;
    }
    return false;
}

static bool is_text(const Row *row)
{
    for (guint i = 0; i < row->count; i++)
        if (g_ascii_isdigit(row->cells[i][0]) || number_is_valid(row->cells[i]))
            return false;
    return true;
}

/* It ends where a title and a header start another table. */
GPtrArray *profile_take_sample(const Header *header, Rows *rows, const int *columns)
{
    GPtrArray *sample = g_ptr_array_new_with_free_func((GDestroyNotify)row_free);
    guint texts = 0;
    for (const Row *row = header_next_row(header, rows);
         row && sample->len < SAMPLE_ROWS && !(texts >= 2 && sample->len >= 2);
         row = rows_next(rows)) {
        bool is_wanted = !columns || has_number(row, columns);
        texts = is_text(row) ? texts + 1 : 0;
        if (is_wanted && texts == 0)
            g_ptr_array_add(sample, row_copy(row));
    }
    return sample;
}

/* In a very wide table, trying each price as a date would take most of the time. */
static bool is_surely_number(const Row *row, int column)
{
    const char *cell = row_cell(row, column);
    if (column == 0 || row->count <= BARS_MAX_COLUMNS)
        return false;
    gsize whole = strspn(cell, "0123456789");
    const char *rest = cell + whole + (cell[whole] == '.');
    return whole < 6 && !rest[strspn(rest, "0123456789")];
}

Profile profile_column(const GPtrArray *sample, int column)
{
    Profile profile = {.smallest = INFINITY};
    double previous = NAN; /* but for 0 */
    for (guint i = 0; i < sample->len; i++) {
        const char *cell = row_cell(sample->pdata[i], column);
        Stamp stamp = {0};
        double number;
        if (profile_is_missing_code(cell))
            continue;
        if (!is_surely_number(sample->pdata[i], column) && stamp_is_valid(cell, &stamp) &&
            stamp.year >= 1800 && stamp.year <= 2100) {
            profile.dates++;
            profile.moments += stamp.clock != 0;
        } else {
            profile.clocks += strchr(cell, ':') && stamp_parse_clock(cell, &stamp);
        }
        if (number_parse_either(cell, &number)) {
            profile.numbers++;
            profile.fractions += number != trunc(number);
            profile.smallest = fmin(profile.smallest, fabs(number));
            profile.largest = fmax(profile.largest, fabs(number));
            profile.lowest = fmin(profile.lowest, number);
            profile.percents += strchr(cell, '%') != NULL;
            profile.sign_changes += previous * number < 0;
            profile.crossings_of_one += (previous - 1) * (number - 1) < 0;
            previous = number == 0 ? previous : number;
        } else {
            profile.words += !cell_is_missing(cell);
            profile.flags += cell_parse_flag(cell, &number);
        }
    }
    return profile;
}

Contents profile_contents(const Profile *profile)
{
    /* Some epochs spell a date by chance, but not nine in ten. */
    if (profile->dates > 0 && 10 * profile->dates >= 9 * profile->numbers)
        return profile->moments ? HOLDS_MOMENTS : HOLDS_DATES;
    if (profile->clocks > 0)
        return HOLDS_CLOCKS;
    if (profile->largest >= 1e8 && profile->largest < 9e18)
        return HOLDS_EPOCHS;
    return profile->numbers && profile->smallest >= 1e4 && profile->largest < 8e4 ? HOLDS_SERIALS
                                                                                  : HOLDS_OTHER;
}

bool profile_swings(const Profile *profile)
{
    guint of_one_dip = profile->numbers > 5 && profile->smallest >= 2 ? 2 : 0;
    return profile->sign_changes > of_one_dip && 7 * profile->sign_changes >= profile->numbers;
}
