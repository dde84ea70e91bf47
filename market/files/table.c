#include "market/files/table.h"

#include <math.h>
#include <string.h>

#include "base/message.h"
#include "market/adjust.h"
#include "market/cell.h"
#include "market/number.h"
#include "market/payouts.h"

#define SAMPLE_ROWS 200

/* What a column's first cells could be, from the least to the most exact time. */
typedef enum {
    HOLDS_OTHER,
    HOLDS_CLOCKS,
    HOLDS_SERIALS,
    HOLDS_DATES,
    HOLDS_MOMENTS,
    HOLDS_EPOCHS,
} Contents;

typedef struct {
    guint dates, moments, clocks; /* how many cells can be read as each */
    guint numbers, fractions, words;
    double smallest, largest; /* of the numbers, without their signs */
} Profile;

void table_free(Table *table)
{
    g_clear_pointer(&table->header, header_free);
    g_array_unref(table->extras);
    g_free(table);
}

bool table_has_price(const Table *table, const Row *row)
{
    for (int role = 0; role < PRICE_COLUMNS; role++)
        if (number_is_valid(row_cell(row, table->columns[role])))
            return true;
    return false;
}

bool table_is_other_header(const Table *table, const Row *row)
{
    if (row->count < PRICE_COLUMNS)
        return false;
    const Choices none = {0};
    Roles these = roles_find(row, &none);
    if (these.prices_named < PRICE_COLUMNS)
        return false;
    Roles first = roles_find(table->header->row, &none);
    return memcmp(first.columns, these.columns, STANDARD_COLUMNS * sizeof(int)) != 0;
}

char *table_name(const Table *table, int column)
{
    return cell_text(row_cell(table->header->row, column));
}

static char *list_names(const Table *table)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < table->header->row->count; i++) {
        g_autofree char *name = table_name(table, (int)i);
        g_string_append_printf(names, "%s%s", names->len && *name ? ", " : "", name);
    }
    return text_excerpt(names->str, 200);
}

static bool lacks(const Table *table, const Rows *rows, const char *what, const char *advice,
                  GError **error)
{
    g_autofree char *names = list_names(table);
    return error_set(error, ERROR_INPUT, "%s:%u: there is no %s column among: %s\n%s",
                     rows_path(rows), table->header->row->line, what, names, advice);
}

static bool lacks_role(const Table *table, const Rows *rows, int role, GError **error)
{
    int close = table->columns[COLUMN_CLOSE] + 1;
    bool is_close_only = close && table->columns[COLUMN_HIGH] == NO_COLUMN && role == COLUMN_OPEN;
    g_autofree char *advice =
        is_close_only
            ? g_strdup_printf(
                  "to test on closing prices alone, " PASS_AS("columns", "open=%d,high=%d,low=%d"),
                  close, close, close)
            : g_strdup_printf(
                  "name it with " SETTING_AS("columns", "%s=NAME") ", or give its number from 1",
                  role_name(role));
    return lacks(table, rows, role_name(role), advice, error);
}

static bool check_roles(const Table *table, const Rows *rows, const Roles *roles,
                        const Choices *choices, GError **error)
{
    for (int role = 0; role < ROLE_COUNT; role++) {
        int column = roles->columns[role], rival = roles->rivals[role];
        if (column == NO_COLUMN && choices->columns[role] &&
            !g_str_equal(choices->columns[role], CHOICE_NONE)) {
            g_autofree char *choice = g_strdup_printf("\"%s\"", choices->columns[role]);
            return lacks(table, rows, choice, "correct " SETTING("columns"), error);
        }
        if (column == NO_COLUMN && role < PRICE_COLUMNS)
            return lacks_role(table, rows, role, error);
        if (rival == NO_COLUMN || role == ROLE_SYMBOL)
            continue;
        g_autofree char *first = table_name(table, column), *second = table_name(table, rival);
        if (choices->is_of_rates)
            return error_set(error, ERROR_INPUT,
                             "%s:%u: columns %d (%s) and %d (%s) could each be the rate\n"
                             "remove one of them",
                             rows_path(rows), table->header->row->line, column + 1, first,
                             rival + 1, second);
        return error_set(
            error, ERROR_INPUT,
            "%s:%u: columns %d (%s) and %d (%s) could each be the %s\n"
            "choose with " SETTING_AS("columns", "%s=%d") ", and likewise for any other such pair",
            rows_path(rows), table->header->row->line, column + 1, first, rival + 1, second,
            role_name(role), role_name(role), column + 1);
    }
    return true;
}

static GPtrArray *take_sample(const Table *table, Rows *rows, bool needs_price)
{
    GPtrArray *sample = g_ptr_array_new_with_free_func((GDestroyNotify)row_free);
    for (const Row *row = header_next_row(table->header, rows); row && sample->len < SAMPLE_ROWS;
         row = rows_next(rows))
        if (!needs_price || table_has_price(table, row))
            g_ptr_array_add(sample, row_copy(row));
    return sample;
}

static Profile profile_column(const GPtrArray *sample, int column)
{
    Profile profile = {.smallest = INFINITY};
    for (guint i = 0; i < sample->len; i++) {
        const char *cell = row_cell(sample->pdata[i], column);
        Stamp stamp = {0};
        double number;
        if (stamp_is_valid(cell, &stamp) && stamp.year >= 1800 && stamp.year <= 2100) {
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
        } else {
            profile.words += !cell_is_missing(cell);
        }
    }
    return profile;
}

static Contents classify(const Profile *profile)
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

static bool has_role(const Table *table, int column)
{
    for (int role = 0; role < ROLE_COUNT; role++)
        if (table->columns[role] == column)
            return true;
    return false;
}

static bool has_time_name(const Table *table, int column)
{
    return role_is_time_name(row_cell(table->header->row, column));
}

/* Of the columns named like a time, the most exact. Failing those, the first that holds dates:
 * pandas leaves its index unnamed. */
static int find_time(const Table *table, const Profile *profiles)
{
    int count = (int)table->header->row->count, best = NO_COLUMN;
    for (int i = 0; i < count; i++)
        if (!has_role(table, i) && has_time_name(table, i) &&
            (best == NO_COLUMN || classify(&profiles[i]) > classify(&profiles[best])))
            best = i;
    if (best != NO_COLUMN && classify(&profiles[best]) >= HOLDS_SERIALS)
        return best;
    for (int i = 0; i < count; i++) {
        Contents contents = classify(&profiles[i]);
        bool is_written = contents == HOLDS_DATES || contents == HOLDS_MOMENTS;
        if (!has_role(table, i) && (is_written || (i == 0 && contents >= HOLDS_SERIALS)))
            return i;
    }
    return best;
}

static int find_clock(const Table *table, const Profile *profiles)
{
    Contents time = classify(&profiles[table->columns[ROLE_TIME]]);
    if (time != HOLDS_DATES && time != HOLDS_SERIALS)
        return NO_COLUMN;
    for (int i = 0; i < (int)table->header->row->count; i++) {
        g_autofree char *key = cell_key(table->header->row->cells[i]);
        bool is_compact = (g_str_equal(key, "time") || g_str_equal(key, "hour")) &&
                          profiles[i].numbers > 0 && profiles[i].largest <= 240000;
        bool is_beside = i == table->columns[ROLE_TIME] + 1;
        if (!has_role(table, i) &&
            (is_compact || (profiles[i].clocks && (is_beside || has_time_name(table, i)))))
            return i;
    }
    return NO_COLUMN;
}

static int count_clock_digits(const GPtrArray *sample, int column)
{
    gsize longest = 0;
    for (guint i = 0; i < sample->len; i++)
        longest = MAX(longest, strlen(row_cell(sample->pdata[i], column)));
    return longest <= 2 ? 0 : longest <= 4 ? 4 : 6;
}

static bool place_time(Table *table, const GPtrArray *sample, const Profile *profiles)
{
    int *time = &table->columns[ROLE_TIME], *clock = &table->columns[ROLE_CLOCK];
    if (*time == NO_COLUMN && (*time = find_time(table, profiles)) == NO_COLUMN)
        return false;
    if (*clock == NO_COLUMN)
        *clock = find_clock(table, profiles);
    if (*clock != NO_COLUMN && profiles[*clock].clocks == 0)
        table->format.clock_digits = count_clock_digits(sample, *clock);

    Contents contents = classify(&profiles[*time]);
    table->format.is_intraday = contents == HOLDS_MOMENTS || profiles[*time].fractions > 0;
    if (contents == HOLDS_SERIALS)
        table->format.count = COUNT_SERIAL;
    if (contents == HOLDS_EPOCHS) {
        table->format.count = COUNT_EPOCH;
        table->format.epoch_example = (gint64)profiles[*time].largest;
    }
    return true;
}

static void place_extras(Table *table, const Profile *profiles)
{
    for (int i = 0; i < (int)table->header->row->count; i++) {
        g_autofree char *name = table_name(table, i);
        bool is_row_number = !*name || g_str_has_prefix(name, "Unnamed: ");
        bool is_time = has_time_name(table, i) && classify(&profiles[i]) >= HOLDS_DATES;
        if (!has_role(table, i) && !is_row_number && !is_time &&
            (profiles[i].words <= profiles[i].numbers || payouts_names_splits(name)))
            g_array_append_val(table->extras, i);
        if (*name || has_role(table, i) || profiles[i].numbers + profiles[i].words > 0)
            table->most_cells = i + 1;
        if (has_role(table, i))
            table->fewest_cells = i + 1;
    }
}

/* Where no column has a rate's name, the only one that could hold rates does. */
static bool place_rate(Table *table, Rows *rows, Roles *roles, GError **error)
{
    g_autoptr(GPtrArray) sample = take_sample(table, rows, false);
    int found = 0;
    for (int i = 0; i < (int)table->header->row->count; i++) {
        Profile profile = profile_column(sample, i);
        bool counts_rows = i == 0 && profile.fractions == 0;
        if (profile.numbers <= profile.words || classify(&profile) != HOLDS_OTHER || counts_rows ||
            has_time_name(table, i))
            continue;
        found++;
        for (int role = 0; role < PRICE_COLUMNS; role++)
            table->columns[role] = roles->columns[role] = i;
    }
    return rows_check(rows, error) &&
           (found == 1 || lacks(table, rows, "rate", "name the column of rates Rate", error));
}

static bool place_by_contents(Table *table, Rows *rows, bool is_of_rates, GError **error)
{
    g_autoptr(GPtrArray) sample = take_sample(table, rows, true);
    if (!rows_check(rows, error))
        return false;
    g_autofree Profile *profiles = g_new0(Profile, table->header->row->count);
    for (guint i = 0; i < table->header->row->count; i++)
        profiles[i] = profile_column(sample, (int)i);
    if (sample->len == 0 && is_of_rates)
        return error_set(error, ERROR_INPUT,
                         "%s has no rate under its header\nexport it again, for the bars' period",
                         rows_path(rows));
    if (sample->len == 0)
        return error_set(error, ERROR_INPUT,
                         "%s has no bars: no row under the header holds a price\n"
                         "export it again, for a period in which there was trading",
                         rows_path(rows));
    if (!place_time(table, sample, profiles))
        return lacks_role(table, rows, ROLE_TIME, error);
    place_extras(table, profiles);
    return true;
}

static void warn_of_assumptions(const Table *table, const Rows *rows, const Roles *roles,
                                const MarketOptions *options, Warnings *warnings)
{
    g_autofree char *names = list_names(table);
    if (table->header->is_assumed && !options->columns)
        warnings_add(warnings, "assumed_columns",
                     "%s has no header, so its columns were read as %s\n"
                     "for another order, " PASS_AS("columns", "open=NUMBER,high=NUMBER,..."),
                     rows_path(rows), names);
    g_autofree char *close = cell_key(table->header->row->cells[table->columns[COLUMN_CLOSE]]);
    if (adjust_is_adjusted_close(close))
        warnings_add(warnings, "adjusted_prices", "%s: its adjusted prices are used",
                     rows_path(rows));
    if (roles->is_volume_loose)
        warnings_add(warnings, "assumed_columns",
                     "%s: the column \"%s\" was read as the volume\n"
                     "for another, " PASS_AS("columns", "volume=NAME"),
                     rows_path(rows), SHORT(table_name(table, table->columns[COLUMN_VOLUME])));
}

/* The names made up for a file without a header are only a guess, which a choice overrules. */
static void forget_assumed_names(Table *table, const Choices *choices)
{
    Row *names = table->header->row;
    int *volume = &table->columns[COLUMN_VOLUME], assumed = *volume;
    if (!choices->columns[COLUMN_VOLUME]) {
        *volume = NO_COLUMN;
        *volume = has_role(table, assumed) ? NO_COLUMN : assumed;
    }
    for (guint i = 0; i < names->count; i++)
        if (names->cells[i][0] && !role_is_time_name(names->cells[i])) {
            g_free(names->cells[i]);
            names->cells[i] = g_strdup_printf("Column %u", i + 1);
        }
}

bool table_is_of_rates(Rows *rows)
{
    const Choices of_prices = {0}, of_rates = {.is_of_rates = true};
    g_autoptr(Header) header = header_find(rows, &of_rates, NULL);
    int rate = header ? roles_find(header->row, &of_rates).columns[COLUMN_CLOSE] : NO_COLUMN;
    return header && role_is_rate_name(row_cell(header->row, rate)) &&
           roles_find(header->row, &of_prices).prices_named == 0;
}

Table *table_find(Rows *rows, const MarketOptions *options, Warnings *warnings, GError **error)
{
    g_autoptr(Table) table = g_new0(Table, 1);
    table->extras = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(Choices) choices = choices_parse(options->columns, error);
    if (!choices)
        return NULL;
    choices->is_of_rates = options->is_of_rates;
    if (!(table->header = header_find(rows, choices, error)))
        return NULL;

    Roles roles = roles_find(table->header->row, choices);
    memcpy(table->columns, roles.columns, sizeof table->columns);
    bool lacks_rate = options->is_of_rates &&
                      (roles.columns[COLUMN_CLOSE] == NO_COLUMN || table->header->is_assumed);
    if ((lacks_rate && !place_rate(table, rows, &roles, error)) ||
        !check_roles(table, rows, &roles, choices, error))
        return NULL;
    if (table->header->is_assumed && options->columns)
        forget_assumed_names(table, choices);
    if (!place_by_contents(table, rows, options->is_of_rates, error))
        return NULL;
    if (options->symbol && table->columns[ROLE_SYMBOL] == NO_COLUMN) {
        lacks_role(table, rows, ROLE_SYMBOL, error);
        return NULL;
    }
    if (!options->is_of_rates)
        warn_of_assumptions(table, rows, &roles, options, warnings);
    return g_steal_pointer(&table);
}
