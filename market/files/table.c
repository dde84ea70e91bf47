#include "market/files/table.h"

#include <math.h>
#include <string.h>

#include "base/message.h"
#include "market/adjust.h"
#include "market/cell.h"
#include "market/files/date_parts.h"
#include "market/files/price_order.h"
#include "market/files/profile.h"
#include "market/files/returns.h"
#include "market/files/symbols.h"
#include "market/number.h"
#include "market/payouts.h"

void table_free(Table *table)
{
    g_clear_pointer(&table->header, header_free);
    g_array_unref(table->extras);
    g_free(table->series.name);
    g_clear_pointer(&table->series.names, row_free);
    g_clear_pointer(&table->series.symbols, symbols_free);
    g_free(table);
}

bool table_has_price(const Table *table, const Row *row)
{
    for (int role = 0; role < PRICE_COLUMNS; role++)
        if (number_is_valid(row_cell(row, table->columns[role])))
            return true;
    return false;
}

bool table_has_closes_alone(const Table *table)
{
    const int *columns = table->columns, close = columns[COLUMN_CLOSE];
    return columns[COLUMN_OPEN] == close && columns[COLUMN_HIGH] == close &&
           columns[COLUMN_LOW] == close;
}

/* The symbol's column with the same field as `column`, and in `*count` how many it has. */
static int find_twin(const Symbols *symbols, int symbol, int column, int *count)
{
    *count = 0;
    if (column == NO_COLUMN || symbols->owners[column] == SHARED)
        return column;
    int twin = NO_COLUMN;
    for (int i = symbols->lasts[symbol]; i != SHARED; i = symbols->befores[i])
        if (g_ascii_strcasecmp(symbols->fields->cells[i], symbols->fields->cells[column]) == 0) {
            twin = i;
            ++*count;
        }
    return twin;
}

bool table_of_symbol(Table *own, const Table *table, int symbol, const char *path, GError **error)
{
    const Symbols *symbols = table->series.symbols;
    const char *name = symbols->names->pdata[symbol];
    bool is_of_closes = table->series.name;
    int *columns = (*own = *table, own->columns), count;
    for (int role = ROLE_COUNT - 1; role >= 0; role--) {
        columns[role] = find_twin(symbols, symbol, table->columns[role], &count);
        if (count > 1 || (role == COLUMN_CLOSE && columns[role] == NO_COLUMN))
            return error_set(error, ERROR_INPUT,
                             count ? "%s has the symbol %s twice\nremove one, or rename it"
                                   : "%s has no close for %s\nadd it, or remove the symbol",
                             path, name);
        if (role < COLUMN_CLOSE && columns[role] == NO_COLUMN)
            columns[role] = columns[COLUMN_CLOSE];
    }
    if (is_of_closes)
        columns[COLUMN_VOLUME] = NO_COLUMN;
    if (symbols->starts[symbol] > 0) {
        columns[ROLE_TIME] = symbols->starts[symbol];
        columns[ROLE_CLOCK] = NO_COLUMN;
    }
    own->fewest_cells = MAX(table->fewest_cells, (guint)columns[COLUMN_CLOSE] + 1);
    own->most_cells = MAX(table->most_cells, symbols->fields->count);
    own->extras = g_array_new(FALSE, FALSE, sizeof(int));
    for (guint i = 0; i < table->extras->len && !is_of_closes; i++) {
        int twin = find_twin(symbols, symbol, g_array_index(table->extras, int, i), &count);
        if (twin != NO_COLUMN)
            g_array_append_val(own->extras, twin);
    }
    return true;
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
    const char *name = row_cell(table->header->row, column);
    const Symbols *symbols = table->is_found ? table->series.symbols : NULL;
    return cell_text(*name || !symbols ? name : row_cell(symbols->fields, column));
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
    g_autofree char *advice =
        close && role < PRICE_COLUMNS
            ? g_strdup_printf(
                  "name it with " SETTING_AS(
                      "columns", "%s=NAME") ", or to test on closing prices "
                                            "alone, " PASS_AS("columns", "open=%d,high=%d,low=%d"),
                  role_name(role), close, close, close)
            : g_strdup_printf(
                  "name it with " SETTING_AS("columns", "%s=NAME") ", or give its number from 1",
                  role_name(role));
    return lacks(table, rows, role_name(role), advice, error);
}

static bool check_roles(const Table *table, const Rows *rows, const Roles *roles,
                        const Choices *choices, GError **error)
{
    for (int role = 0; role < ROLE_COUNT; role++) {
        if (role < COLUMN_CLOSE && roles->prices_named == 0 && !choices->columns[role])
            continue; /* the close is all that a file needs */
        int column = roles->columns[role], rival = roles->rivals[role];
        if (column == NO_COLUMN && choices->columns[role] &&
            !g_str_equal(choices->columns[role], CHOICE_NONE)) {
            g_autofree char *choice = g_strdup_printf("\"%s\"", choices->columns[role]);
            return lacks(table, rows, choice, "correct " SETTING("columns"), error);
        }
        if (column == NO_COLUMN && role < PRICE_COLUMNS)
            return lacks_role(table, rows, role, error);
        if (rival == NO_COLUMN || role == ROLE_SYMBOL || table->series.symbols)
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
            (best == NO_COLUMN ||
             profile_contents(&profiles[i]) > profile_contents(&profiles[best])))
            best = i;
    if (best != NO_COLUMN && profile_contents(&profiles[best]) >= HOLDS_SERIALS)
        return best;
    for (int i = 0; i < count; i++) {
        Contents contents = profile_contents(&profiles[i]);
        bool is_written = contents == HOLDS_DATES || contents == HOLDS_MOMENTS;
        if (!has_role(table, i) && (is_written || (i == 0 && contents >= HOLDS_SERIALS)))
            return i;
    }
    return best;
}

static int find_clock(const Table *table, const Profile *profiles)
{
    Contents time = profile_contents(&profiles[table->columns[ROLE_TIME]]);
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

    Contents contents = profile_contents(&profiles[*time]);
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
        bool is_time = has_time_name(table, i) && profile_contents(&profiles[i]) >= HOLDS_DATES;
        bool are_flags = table->is_of_members && profiles[i].flags == profiles[i].words;
        if (!has_role(table, i) && !is_row_number && !is_time &&
            (profiles[i].words <= profiles[i].numbers || are_flags || payouts_names_splits(name)))
            g_array_append_val(table->extras, i);
        if (*name || has_role(table, i) || profiles[i].numbers + profiles[i].words > 0)
            table->most_cells = i + 1;
        if (has_role(table, i))
            table->fewest_cells = i + 1;
    }
}

/* Where no column has a rate's name, Kenneth French's RF does, or the only one that could. */
static bool place_rate(Table *table, Rows *rows, Roles *roles, GError **error)
{
    g_autoptr(GPtrArray) sample = profile_take_sample(table->header, rows, NULL);
    int found = 0;
    for (int i = 0; i < (int)table->header->row->count; i++) {
        Profile profile = profile_column(sample, i);
        bool counts_rows = i == 0 && profile.fractions == 0;
        if (profile.numbers <= profile.words || profile_contents(&profile) != HOLDS_OTHER ||
            counts_rows || has_time_name(table, i))
            continue;
        bool is_rf = g_str_equal(table->header->row->cells[i], "RF");
        found = is_rf ? 1 : found + 1;
        for (int role = 0; role < PRICE_COLUMNS; role++)
            table->columns[role] = roles->columns[role] = i;
        if (is_rf)
            break;
    }
    return rows_check(rows, error) &&
           (found == 1 || lacks(table, rows, "rate", "name the column of rates Rate", error));
}

static bool place_by_contents(Table *table, Rows *rows, bool is_of_rates, GError **error)
{
    g_autoptr(GPtrArray) sample = profile_take_sample(table->header, rows, table->columns);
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
    const char *name = table->series.name;
    g_autofree char *close =
        cell_key(name ?: table->header->row->cells[table->columns[COLUMN_CLOSE]]);
    if (name && !table->series.symbols && !options->is_of_values && !table->header->is_assumed &&
        table->returns == RETURNS_NONE && !adjust_is_adjusted_close(close))
        warnings_add(warnings, "assumed_columns",
                     "%s: the column \"%s\" was read as closing prices, which can be traded",
                     rows_path(rows), name);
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

bool table_is_of_rates(Rows *rows, const MarketOptions *options)
{
    const Choices of_prices = {0}, of_rates = {.is_of_rates = true};
    g_autoptr(Header) header =
        options->columns || options->returns ? NULL : header_find(rows, &of_rates, NULL);
    int rate = header ? roles_find(header->row, &of_rates).columns[COLUMN_CLOSE] : NO_COLUMN;
    if (!header || !role_is_rate_name(row_cell(header->row, rate)))
        return false;
    /* A table of closes may have a column of rates among them. */
    for (guint i = 0; i < header->row->count && options->symbol; i++)
        if (g_ascii_strcasecmp(header->row->cells[i], options->symbol) == 0)
            return role_is_rate_name(options->symbol);
    return roles_find(header->row, &of_prices).prices_named == 0;
}

static bool place_rates(Table *table, Rows *rows, Roles *roles, const Choices *choices,
                        GError **error)
{
    *roles = roles_find(table->header->row, choices);
    memcpy(table->columns, roles->columns, sizeof table->columns);
    return (roles->columns[COLUMN_CLOSE] != NO_COLUMN && !table->header->is_assumed) ||
           place_rate(table, rows, roles, error);
}

static bool place_prices(Table *table, Rows *rows, Roles *roles, const Choices *choices,
                         const MarketOptions *options, Warnings *warnings, GError **error)
{
    Header *header = table->header;
    if (header->is_assumed && !options->columns && !options->as_first_release &&
        !price_order_settle(header, rows))
        return error_set(error, ERROR_INPUT,
                         "%s has no header, and its columns are not an open, a high, a low and a "
                         "close in any order\nname them with " SETTING_AS(
                             "columns", "open=NUMBER,high=NUMBER,..."),
                         rows_path(rows));
    if (!series_choose(&table->series, header, rows, choices, options, error))
        return false;
    *roles = roles_find(header->row, choices);
    int *columns = roles->columns;
    if (!options->columns && price_order_find_range(roles, header, rows))
        warnings_add(warnings, "assumed_columns",
                     "%s: the columns \"%s\" and \"%s\" were read as the high and the low\n"
                     "for others, " PASS_AS("columns", "high=NAME,low=NAME"),
                     rows_path(rows), SHORT(table_name(table, columns[COLUMN_HIGH])),
                     SHORT(table_name(table, columns[COLUMN_LOW])));
    bool is_close_alone = true;
    for (int role = 0; role < COLUMN_CLOSE; role++)
        is_close_alone &= columns[role] == NO_COLUMN &&
                          g_str_equal(choices->columns[role] ?: CHOICE_NONE, CHOICE_NONE);
    for (int role = 0; role < COLUMN_CLOSE && is_close_alone; role++)
        columns[role] = columns[COLUMN_CLOSE];
    memcpy(table->columns, columns, sizeof table->columns);
    return true;
}

static bool place_symbol(Table *table, const Rows *rows, const Choices *choices,
                         const MarketOptions *options, GError **error)
{
    int *column = &table->columns[ROLE_SYMBOL];
    table->symbol = table->series.has_used_symbol ? NULL : options->symbol;
    table->likely_symbols = *column == NO_COLUMN && !choices->columns[ROLE_SYMBOL]
                                ? symbols_find_likely_column(table->header->row)
                                : NO_COLUMN;
    if (options->is_of_many && !table->series.is_long)
        table->likely_symbols = NO_COLUMN;
    if (!(table->symbol || table->series.is_long) || *column != NO_COLUMN)
        return true;
    *column = table->likely_symbols;
    table->likely_symbols = NO_COLUMN;
    return *column != NO_COLUMN || lacks_role(table, rows, ROLE_SYMBOL, error);
}

static bool place_columns(Table *table, Rows *rows, const MarketOptions *options, Roles *roles,
                          Warnings *warnings, GError **error)
{
    table->extras = g_array_new(FALSE, FALSE, sizeof(int));
    table->is_of_members = options->is_of_members;
    g_autoptr(Choices) choices = choices_parse(options->columns, error);
    if (!choices)
        return false;
    choices->is_of_rates = options->is_of_rates;
    if (!(table->header = header_find(rows, choices, error)))
        return false;
    date_parts_join(table->header, rows);
    if (!(options->is_of_rates
              ? place_rates(table, rows, roles, choices, error)
              : place_prices(table, rows, roles, choices, options, warnings, error)) ||
        !check_roles(table, rows, roles, choices, error))
        return false;
    if (table->header->is_assumed && options->columns)
        forget_assumed_names(table, choices);
    return place_symbol(table, rows, choices, options, error) &&
           place_by_contents(table, rows, options->is_of_rates, error);
}

bool table_is_worth_reading(Rows *rows, const MarketOptions *options)
{
    MarketOptions any_symbol = *options;
    any_symbol.symbol = NULL;
    g_autoptr(Table) table = g_new0(Table, 1);
    Roles roles = {0};
    g_autoptr(Warnings) warnings = warnings_new();
    return place_columns(table, rows, &any_symbol, &roles, warnings, NULL) ||
           table->series.is_question ||
           (roles.prices_named >= 3 && roles.rivals[COLUMN_CLOSE] >= 0);
}

/* One column of values may also hold returns or rates. */
static bool settle_meaning(Table *table, Rows *rows, const MarketOptions *options, GError **error)
{
    int close = table->columns[COLUMN_CLOSE];
    table->returns = RETURNS_NONE;
    if (options->is_of_rates || options->as_first_release || options->returns == RETURNS_NONE)
        return true;
    if (!table_has_closes_alone(table))
        return !options->returns ||
               error_set(
                   error, ERROR_INPUT,
                   "%s has whole bars, not one column of returns\nleave out " SETTING("returns"),
                   rows_path(rows));
    table->returns = options->returns;
    if (!options->returns && table->series.name && role_is_rate_name(table->series.name))
        return error_set(error, ERROR_INPUT,
                         "%s:%u: the column \"%s\" holds rates, not prices\n"
                         "give the file to " SETTING("cash-rate") " or " SETTING(
                             "funding") "; if they are prices, " PASS_AS("returns", "none"),
                         rows_path(rows), table->header->row->line, table->series.name);
    return options->returns ||
           returns_detect(&table->returns, table->header, rows, close, &table->series, error);
}

Table *table_find(Rows *rows, const MarketOptions *options, Warnings *warnings, GError **error)
{
    g_autoptr(Table) table = g_new0(Table, 1);
    Roles roles = {0};
    if (!place_columns(table, rows, options, &roles, warnings, error) ||
        !settle_meaning(table, rows, options, error))
        return NULL;
    if (!options->is_of_rates)
        warn_of_assumptions(table, rows, &roles, options, warnings);
    table->is_found = true;
    return g_steal_pointer(&table);
}
