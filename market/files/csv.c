#include "market/files/csv.h"

#include <math.h>
#include <string.h>

#include "base/message.h"
#include "market/cases.h"
#include "market/cell.h"
#include "market/files/extra_columns.h"
#include "market/files/notation.h"
#include "market/files/profile.h"
#include "market/files/returns.h"
#include "market/files/sheet.h"
#include "market/files/sort_rows.h"
#include "market/files/symbols.h"
#include "market/number.h"
#include "market/quality.h"

#define MEND "correct the row, or " PASS_AS("bad-bars", "drop") " to leave such rows out"

/* How a spreadsheet's closing rows start, as cell_key() gives it. */
static const char *const SUMMARIES[] = {"total",   "grandtotal", "subtotal", "sum",
                                        "average", "mean",       "gesamt"};

typedef struct {
    const char *path;
    const MarketOptions *options;
    const Table *table;
    Rows *rows;
    Times *times;
    Extras *extras;
    Bars *bars;
    GArray *lines;          /* of guint32, one for each bar */
    GString *symbol;        /* of the first bar */
    gint64 first, last;     /* of all rows, in the period or not */
    Cases empty, text, bad; /* the rows left out */
    Cases closes;           /* the rows with a close alone */
    bool has_percent_signs; /* after its rates */
    bool follows_title;     /* a row of text stands between the last bar and this row */
    guint next_table;       /* the line where another table starts, or 0 */
} Reader;

static bool refuse(const Reader *reader, const Row *row, GError **error, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
static bool refuse(const Reader *reader, const Row *row, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return error_set(error, ERROR_INPUT, "%s:%u: %s", reader->path, row->line, message);
}

static const char *cell_of(const Reader *reader, const Row *row, int role)
{
    return row_cell(row, reader->table->columns[role]);
}

static char decimal_of(const Reader *reader, int role)
{
    return role == COLUMN_VOLUME ? reader->table->volume_decimal : reader->table->format.decimal;
}

/* `error` holds why the row is no bar. Returns whether reading goes on without the row. */
static bool drop_bad_row(Reader *reader, const Row *row, GError **error)
{
    if (!reader->options->drops_bad_bars)
        return false;
    g_clear_error(error);
    cases_add(&reader->bad, row->line);
    return true;
}

static bool is_summary(const Row *row)
{
    for (guint column = 0; column < row->count; column++) {
        g_autofree char *key = cell_key(row->cells[column]);
        for (gsize i = 0; i < G_N_ELEMENTS(SUMMARIES); i++)
            if (g_str_has_prefix(key, SUMMARIES[i]))
                return true;
    }
    return false;
}

static bool refuse_time(const Reader *reader, const Row *row, GError **error)
{
    const char *cell = cell_of(reader, row, ROLE_TIME);
    g_autofree char *both = g_strjoin(" ", cell, cell_of(reader, row, ROLE_CLOCK), NULL);
    g_autofree char *shown = cell_excerpt(both);
    Stamp stamp;
    if (!stamp_parse(cell, reader->table->format.order, &stamp) && stamp_is_valid(cell, &stamp))
        return refuse(reader, row, error,
                      "\"%s\" does not have the date order of %s\n"
                      "write all dates in one order, and name it with " SETTING("date-order"),
                      shown,
                      reader->options->date_order ? SETTING("date-order") : "the rows above it");
    if (stamp_is_valid(cell, &stamp) && (stamp.year < FIRST_YEAR || stamp.year > LAST_YEAR))
        return refuse(reader, row, error,
                      "\"%s\" is outside the years %d to %d\n"
                      "correct it, or " PASS_AS("bad-bars", "drop") " to leave such rows out",
                      shown, FIRST_YEAR, LAST_YEAR);
    return refuse(
        reader, row, error,
        "\"%s\" is not a date or a time\n"
        "write it like 2024-01-31 14:30, or " PASS_AS("bad-bars", "drop") " to leave such rows out",
        shown);
}

/* Kenneth French's files have more tables below the first, each under a title and the same header.
 * Where blanks part the cells, the words of a title may fall into any column. */
static bool take_title(Reader *reader, const Row *row)
{
    const Table *table = reader->table;
    g_autofree char *name = table->series.name ? g_strdup(table->series.name)
                                               : table_name(table, table->columns[COLUMN_CLOSE]);
    for (guint i = 0; i < row->count && reader->follows_title; i++)
        if (g_ascii_strcasecmp(row->cells[i], name) == 0)
            reader->next_table = row->line;
    bool is_bar = table->header->separator == ' ' ? g_ascii_isdigit(row->cells[0][0])
                                                  : table_has_price(table, row);
    if (is_bar && !reader->next_table)
        return false;
    reader->follows_title = true;
    cases_add(&reader->text, row->line);
    return true;
}

/* Units, comments, repeated headers and totals are no bars. Prices without a time are a fault. */
static bool take_timeless_row(Reader *reader, const Row *row, GError **error)
{
    bool is_comment =
        row->cells[0][0] == '#' && !g_ascii_isupper(row->cells[0][1]) && row->cells[0][1] != '#';
    bool is_above_bars = reader->first > reader->last;
    bool has_price = table_has_price(reader->table, row);
    if (reader->table->returns != RETURNS_NONE && !is_above_bars && take_title(reader, row))
        return true;
    if (has_price && !is_comment && !is_summary(row))
        return refuse_time(reader, row, error) || drop_bad_row(reader, row, error);
    if (!has_price && !is_above_bars && table_is_other_header(reader->table, row))
        return refuse(reader, row, error,
                      "this header has other columns than the first\n"
                      "give all parts of the file the same columns, in the same order");
    if (has_price || !(is_above_bars || g_str_has_prefix(row->cells[0], "```")))
        cases_add(&reader->text, row->line);
    return true;
}

/* A cell too many or too few shifts the rest into the wrong columns. */
static bool check_width(const Reader *reader, const Row *row, GError **error)
{
    const Table *table = reader->table;
    guint count = row->count;
    while (count > table->most_cells && row->cells[count - 1][0] == '\0')
        count--;
    if (count < table->fewest_cells)
        return refuse(reader, row, error, "the row ends after %u of its %u cells\n" MEND, count,
                      table->most_cells);
    if (count > table->most_cells)
        return refuse(reader, row, error,
                      "the row has %u cells, but there are %u columns\n"
                      "put quotes around any cell that holds the separator, as \"1,234.5\" does",
                      count, table->most_cells);
    return true;
}

static bool refuse_number(const Reader *reader, const Row *row, int role, GError **error)
{
    const char *cell = cell_of(reader, row, role);
    const char *what = reader->options->is_of_rates ? "rate" : role_name(role);
    g_autofree char *shown = cell_excerpt(cell);
    if (cell_is_missing(cell))
        return refuse(reader, row, error, "the %s is missing\n" MEND, what);
    if (number_is_valid(cell))
        return refuse(
            reader, row, error,
            "the %s, \"%s\", is not a number with a decimal %s\n"
            "write all numbers with one decimal mark, and name it with " SETTING("decimal"),
            what, shown, decimal_of(reader, role) == '.' ? "point" : "comma");
    return refuse(reader, row, error, "the %s, \"%s\", is not a number\n" MEND, what, shown);
}

/* Sources mark a price that they lack by "null", by a blank or by zero. */
static bool lacks_prices(const Reader *reader, const Row *row, int count)
{
    for (int role = 0; role < count; role++) {
        const char *cell = cell_of(reader, row, role);
        if (*cell >= '1' && *cell <= '9')
            return false;
        if (cell[strspn(cell, "0.,$")] != '\0' && !cell_is_missing(cell))
            return false;
    }
    return true;
}

static bool read_values(Reader *reader, const Row *row, double *values, GError **error)
{
    bool has_close_alone = lacks_prices(reader, row, COLUMN_CLOSE) &&
                           !lacks_prices(reader, row, PRICE_COLUMNS) &&
                           !reader->options->as_first_release;
    if (has_close_alone)
        cases_add(&reader->closes, row->line);
    for (int role = 0; role < STANDARD_COLUMNS; role++) {
        const char *cell = cell_of(reader, row, has_close_alone ? MAX(role, COLUMN_CLOSE) : role);
        if (number_parse(cell, decimal_of(reader, role), &values[role]))
            continue;
        if (role != COLUMN_VOLUME || !cell_is_missing(cell))
            return refuse_number(reader, row,
                                 cell == cell_of(reader, row, COLUMN_CLOSE) ? COLUMN_CLOSE : role,
                                 error);
        values[role] = NAN;
    }
    g_autofree char *fault = quality_find_fault(values);
    return !fault || refuse(reader, row, error,
                            "%s\n" MEND "; if columns are swapped, " PASS("columns"), fault);
}

/* A day without trading. Yahoo's pages also give a dividend or a split a row of its own. */
static bool is_empty(const Reader *reader, const Row *row)
{
    const char *close = cell_of(reader, row, COLUMN_CLOSE);
    if (reader->options->is_of_rates || reader->table->returns != RETURNS_NONE)
        return cell_is_missing(close) || profile_is_missing_code(close);
    if (row->count == 2 && (strstr(row->cells[1], "Dividend") || strstr(row->cells[1], "Split")))
        return true;
    return lacks_prices(reader, row, PRICE_COLUMNS);
}

/* Reads the rows again, so the current one is lost. */
static bool ask_for_symbol(const Reader *reader, guint line, int column, GError **error)
{
    g_autoptr(GPtrArray) symbols = symbols_in_column(reader->table->header, reader->rows, column);
    return series_ask(reader->rows, line, symbols, reader->table->symbol,
                      ", or " PASS_AS("columns", "symbol=" CHOICE_NONE) " if they form one series",
                      error);
}

static bool check_symbol(Reader *reader, const Row *row, GError **error)
{
    const char *symbol = cell_of(reader, row, ROLE_SYMBOL);
    if (reader->symbol->len == 0 && *symbol)
        g_string_assign(reader->symbol, symbol);
    if (!*symbol || g_ascii_strcasecmp(symbol, reader->symbol->str) == 0)
        return true;
    if (!reader->options->is_of_rates)
        return ask_for_symbol(reader, row->line, reader->table->columns[ROLE_SYMBOL], error);
    return refuse(reader, row, error,
                  "the file holds more than one symbol: %s, then %s\nkeep the rows of one of them",
                  SHORT(cell_excerpt(reader->symbol->str)), SHORT(cell_excerpt(symbol)));
}

static bool take_bar(Reader *reader, const Row *row, gint64 time, GError **error)
{
    double values[BARS_MAX_COLUMNS];
    if (!check_width(reader, row, error))
        return drop_bad_row(reader, row, error);
    if (!read_values(reader, row, values, error)) {
        extras_keep_payouts(reader->extras, row, time);
        return drop_bad_row(reader, row, error);
    }
    if (!check_symbol(reader, row, error))
        return false;
    if (reader->options->is_of_rates && strchr(cell_of(reader, row, COLUMN_CLOSE), '%')) {
        reader->has_percent_signs = true;
        for (int role = 0; role < PRICE_COLUMNS; role++)
            values[role] /= 100;
    }
    extras_read(reader->extras, row, values + STANDARD_COLUMNS);
    g_array_append_val(reader->lines, row->line);
    return bars_append(reader->bars, time, values) ||
           refuse(reader, row, error,
                  "the bars pass the limit of 4 GiB here\nchoose a period with " SETTING(
                      "from") " and " SETTING("to"));
}

static bool take_row(Reader *reader, const Row *row, GError **error)
{
    const char *symbol = reader->table->symbol;
    if (symbol && g_ascii_strcasecmp(cell_of(reader, row, ROLE_SYMBOL), symbol) != 0)
        return true;
    bool has_clock = reader->table->columns[ROLE_CLOCK] != NO_COLUMN;
    gint64 time = 0;
    if (!times_read(reader->times, cell_of(reader, row, ROLE_TIME),
                    has_clock ? cell_of(reader, row, ROLE_CLOCK) : NULL, &time))
        return take_timeless_row(reader, row, error);

    reader->follows_title = false;
    reader->first = MIN(reader->first, time);
    reader->last = MAX(reader->last, time);
    if (!times_is_in_period(reader->times))
        return true;
    if (!is_empty(reader, row))
        return take_bar(reader, row, time, error);
    extras_keep_payouts(reader->extras, row, time);
    cases_add(&reader->empty, row->line);
    return true;
}

static void warn_of_rows(const Reader *reader, Warnings *warnings)
{
    const struct {
        Cases cases;
        const char *kind, *what;
    } cases[] = {
        {reader->empty, "empty_rows", "with a time but no prices"},
        {reader->next_table ? (Cases){0} : reader->text, "text_rows", "of text or totals"},
        {reader->bad, "bad_bars", "with an impossible or incomplete bar"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        if (cases[i].cases.count)
            warnings_add(warnings, cases[i].kind, "%s:%zu: dropped %zu row%s %s", reader->path,
                         cases[i].cases.first, cases[i].cases.count, cases_plural(cases[i].cases),
                         cases[i].what);
    if (reader->closes.count)
        warnings_add(warnings, "rows_of_closes",
                     "%s:%zu: on %zu row%s with only a close, that is also the open, high and low",
                     reader->path, reader->closes.first, reader->closes.count,
                     cases_plural(reader->closes));
    if (reader->next_table)
        warnings_add(warnings, "later_tables",
                     "%s:%u: another table starts here, and only the first was read", reader->path,
                     reader->next_table);
}

static void warn_of_times(const Reader *reader, Warnings *warnings)
{
    bool is_serial = reader->table->format.count == COUNT_SERIAL;
    if (is_serial || times_had_short_years(reader->times))
        warnings_add(warnings, "assumed_dates", "%s: its %s were read as %s to %s", reader->path,
                     is_serial ? "spreadsheet day numbers" : "dates with two-digit years",
                     BAR_TIME(reader->first), BAR_TIME(reader->last));
}

static bool check_count(const Reader *reader, GError **error)
{
    if (reader->table->symbol && reader->first > reader->last)
        return ask_for_symbol(reader, 0, reader->table->columns[ROLE_SYMBOL], error);
    if (reader->options->is_of_rates && reader->bars->count > 0)
        return true;
    return market_options_check_count(reader->options, reader->path, reader->bars->count,
                                      reader->first, reader->last, error);
}

/* Leaves the rates in one more column, whose name may tell their unit. */
static void name_rates(const Reader *reader)
{
    Bars *bars = reader->bars;
    while (bars->column_count > STANDARD_COLUMNS)
        bars_remove_column(bars, bars->column_count - 1);
    g_autofree char *label =
        g_strconcat("rate: ",
                    reader->has_percent_signs
                        ? "fraction"
                        : SHORT(table_name(reader->table, reader->table->columns[COLUMN_CLOSE])),
                    NULL);
    bars_add_column(bars, label);
    memcpy(bars->columns[STANDARD_COLUMNS], bars->columns[COLUMN_CLOSE],
           bars->count * sizeof(double));
}

/* Rows of one time may be those of several symbols, in a column with a less usual name. */
static bool put_in_order(const Reader *reader, Warnings *warnings, GError **error)
{
    const Table *table = reader->table;
    gsize count = reader->bars->count;
    bool is_ordered = order_bars(reader->bars, (guint32 *)reader->lines->data, reader->path,
                                 reader->options->duplicates, warnings, error);
    if ((is_ordered && reader->bars->count == count) || table->likely_symbols == NO_COLUMN ||
        reader->options->is_of_rates || reader->options->as_first_release)
        return is_ordered;
    g_autoptr(GPtrArray) symbols =
        symbols_in_column(table->header, reader->rows, table->likely_symbols);
    if (symbols->len < 2)
        return is_ordered;
    g_clear_error(error);
    return ask_for_symbol(reader, table->header->row->line, table->likely_symbols, error);
}

static bool read_rows(Reader *reader, Warnings *warnings, GError **error)
{
    Rows *rows = reader->rows;
    Bars *bars = reader->bars;
    for (const Row *row = header_next_row(reader->table->header, rows); row && !reader->next_table;
         row = rows_next(rows))
        if (!take_row(reader, row, error))
            return false;
    if (!rows_check(rows, error) || !put_in_order(reader, warnings, error) ||
        !check_count(reader, error))
        return false;
    extras_finish(reader->extras, bars, reader->path, warnings);
    extras_fall_back_on_ticks(bars, reader->options->as_first_release ? 1 : 0.2);
    if (reader->options->is_of_rates)
        name_rates(reader);
    warn_of_rows(reader, warnings);
    warn_of_times(reader, warnings);
    bars->lines = g_array_steal(reader->lines, NULL);
    bars->clock = times_clock(reader->times, reader->path, warnings);
    return reader->table->returns == RETURNS_NONE ||
           returns_compound(bars, reader->table->returns, reader->path, warnings, error);
}

static Bars *read_table(Rows *rows, const MarketOptions *options, Warnings *warnings,
                        GError **error)
{
    g_autoptr(Table) table = table_find(rows, options, warnings, error);
    if (!table || !notation_settle(table, rows, options, warnings, error))
        return NULL;

    g_autoptr(Bars) bars = bars_new();
    g_autoptr(Extras) extras = extras_new(table, bars, rows_path(rows), error);
    g_autoptr(Times) times = times_new(&table->format, options);
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(GString) symbol = g_string_new(NULL);
    Reader reader = {
        rows_path(rows),     options,           table, rows, times, extras, bars, lines, symbol,
        .first = G_MAXINT64, .last = G_MININT64};
    return extras && read_rows(&reader, warnings, error) ? g_steal_pointer(&bars) : NULL;
}

Bars *csv_read(const char *path, const MarketOptions *options, Warnings *warnings, GError **error)
{
    g_autoptr(Rows) rows = sheet_open(path, options, error);
    return rows ? read_table(rows, options, warnings, error) : NULL;
}

Bars *csv_read_either(const char *path, MarketOptions *options, Warnings *warnings, GError **error)
{
    g_autoptr(Rows) rows = sheet_open(path, options, error);
    options->is_of_rates = rows && table_is_of_rates(rows, options);
    return rows ? read_table(rows, options, warnings, error) : NULL;
}
