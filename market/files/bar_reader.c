#include "market/files/bar_reader.h"

#include <math.h>
#include <string.h>

#include "base/message.h"
#include "market/cases.h"
#include "market/cell.h"
#include "market/files/extra_columns.h"
#include "market/files/profile.h"
#include "market/files/returns.h"
#include "market/files/sort_rows.h"
#include "market/files/symbols.h"
#include "market/number.h"
#include "market/quality.h"

#define MEND "correct the row, or " PASS_AS("bad-bars", "drop") " to leave such rows out"

/* How a spreadsheet's closing rows start, as cell_key() gives it. */
static const char *const SUMMARIES[] = {"total",   "grandtotal", "subtotal", "sum",
                                        "average", "mean",       "gesamt"};

typedef struct __attribute__((packed)) {
    gint64 time;
    double value;
    guint32 line;
} Close;

struct BarReader {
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
    bool is_member;

    /* Thousands of instruments with closes alone wait here, in two fifths of the memory. */
    bool packs;
    Close *packed;
    gsize close_count, close_room;
};

static bool refuse(const BarReader *reader, const Row *row, GError **error, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
static bool refuse(const BarReader *reader, const Row *row, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return error_set(error, ERROR_INPUT, "%s:%u: %s", reader->path, row->line, message);
}

static const char *cell_of(const BarReader *reader, const Row *row, int role)
{
    return row_cell(row, reader->table->columns[role]);
}

static char decimal_of(const BarReader *reader, int role)
{
    return role == COLUMN_VOLUME ? reader->table->volume_decimal : reader->table->format.decimal;
}

/* `error` holds why the row is no bar. Returns whether reading goes on without the row. */
static bool drop_bad_row(BarReader *reader, const Row *row, GError **error)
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

static bool refuse_time(const BarReader *reader, const Row *row, GError **error)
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
static bool take_title(BarReader *reader, const Row *row)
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
bool bar_reader_take_timeless_row(BarReader *reader, const Row *row, GError **error)
{
    bool is_comment =
        row->cells[0][0] == '#' && !g_ascii_isupper(row->cells[0][1]) && row->cells[0][1] != '#';
    bool is_above_bars = reader->first > reader->last;
    bool has_price = table_has_price(reader->table, row);
    bool is_rf = g_str_equal(cell_of(reader, reader->table->header->row, COLUMN_CLOSE), "RF");
    if ((reader->table->returns != RETURNS_NONE || reader->options->is_of_values || is_rf) &&
        !is_above_bars && take_title(reader, row))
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
static bool check_width(const BarReader *reader, const Row *row, GError **error)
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

static bool refuse_number(const BarReader *reader, const Row *row, int role, GError **error)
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
static bool lacks_prices(const BarReader *reader, const Row *row, int count)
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

static bool read_values(BarReader *reader, const Row *row, double *values, GError **error)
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
static bool is_empty(const BarReader *reader, const Row *row)
{
    const char *close = cell_of(reader, row, COLUMN_CLOSE);
    if (*close >= '1' && *close <= '9' && row->count > 2)
        return false;
    if (reader->options->is_of_rates || reader->table->returns != RETURNS_NONE ||
        (reader->options->is_of_values && table_has_closes_alone(reader->table)))
        return cell_is_missing(close) || profile_is_missing_code(close);
    if (row->count == 2 && (strstr(row->cells[1], "Dividend") || strstr(row->cells[1], "Split")))
        return true;
    return lacks_prices(reader, row, PRICE_COLUMNS);
}

/* Reads the rows again, so the current one is lost. */
static bool ask_for_symbol(const BarReader *reader, guint line, int column, GError **error)
{
    g_autoptr(GPtrArray) symbols = symbols_in_column(reader->table->header, reader->rows, column);
    return series_ask(reader->rows, line, symbols, reader->table->symbol,
                      ", or " PASS_AS("columns", "symbol=" CHOICE_NONE) " if they form one series",
                      error);
}

static bool check_symbol(BarReader *reader, const Row *row, GError **error)
{
    const char *symbol = cell_of(reader, row, ROLE_SYMBOL);
    if (reader->symbol->len == 0 && *symbol)
        g_string_assign(reader->symbol, symbol);
    if (!*symbol || g_ascii_strcasecmp(symbol, reader->symbol->str) == 0)
        return true;
    if (!reader->options->is_of_rates)
        return ask_for_symbol(reader, row->line, reader->table->columns[ROLE_SYMBOL], error);
    return refuse(reader, row, error, SEVERAL_SYMBOLS ": %s, then %s\nkeep the rows of one of them",
                  SHORT(cell_excerpt(reader->symbol->str)), SHORT(cell_excerpt(symbol)));
}

static bool take_bar(BarReader *reader, const Row *row, gint64 time, GError **error)
{
    double values[BARS_MAX_COLUMNS];
    if (!check_width(reader, row, error))
        return drop_bad_row(reader, row, error);
    if (!read_values(reader, row, values, error)) {
        extras_keep_strays(reader->extras, row, time);
        return drop_bad_row(reader, row, error);
    }
    if (!reader->options->is_of_many && !check_symbol(reader, row, error))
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

static bool take_close(BarReader *reader, const Row *row, gint64 time, GError **error)
{
    double value = 0;
    if (!check_width(reader, row, error) ||
        (!number_parse(cell_of(reader, row, COLUMN_CLOSE), reader->table->format.decimal, &value) &&
         !refuse_number(reader, row, COLUMN_CLOSE, error)))
        return drop_bad_row(reader, row, error);
    if (reader->close_count == reader->close_room) {
        reader->close_room += reader->close_room / 2 + 64;
        reader->packed = g_renew(Close, reader->packed, reader->close_room);
    }
    reader->packed[reader->close_count++] = (Close){time, value, row->line};
    return true;
}

bool bar_reader_take_row(BarReader *reader, const Row *row, GError **error)
{
    const char *symbol = reader->table->symbol;
    if (symbol && g_ascii_strcasecmp(cell_of(reader, row, ROLE_SYMBOL), symbol) != 0)
        return true;
    bool has_clock = reader->table->columns[ROLE_CLOCK] != NO_COLUMN;
    gint64 time = 0;
    if (!times_read(reader->times, cell_of(reader, row, ROLE_TIME),
                    has_clock ? cell_of(reader, row, ROLE_CLOCK) : NULL, &time))
        return bar_reader_take_timeless_row(reader, row, error);
    return bar_reader_take_timed_row(reader, row, time, error);
}

bool bar_reader_take_timed_row(BarReader *reader, const Row *row, gint64 time, GError **error)
{
    reader->follows_title = false;
    reader->first = MIN(reader->first, time);
    reader->last = MAX(reader->last, time);
    if (!row || !times_is_in_period(reader->times))
        return true;
    if (!is_empty(reader, row))
        return (reader->packs ? take_close : take_bar)(reader, row, time, error);
    extras_keep_strays(reader->extras, row, time);
    if (!reader->is_member)
        cases_add(&reader->empty, row->line);
    return true;
}

void bar_reader_warn(const BarReader *reader, Warnings *warnings)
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

static void warn_of_times(const BarReader *reader, Warnings *warnings)
{
    bool is_serial = reader->table->format.count == COUNT_SERIAL;
    if ((is_serial || times_had_short_years(reader->times)) && reader->first <= reader->last)
        warnings_add(warnings, "assumed_dates", "%s: its %s were read as %s to %s", reader->path,
                     is_serial ? "spreadsheet day numbers" : "dates with two-digit years",
                     BAR_TIME(reader->first), BAR_TIME(reader->last));
}

static bool check_count(const BarReader *reader, GError **error)
{
    if (reader->is_member)
        return true;
    if (reader->table->symbol && reader->first > reader->last)
        return ask_for_symbol(reader, 0, reader->table->columns[ROLE_SYMBOL], error);
    if (reader->options->is_of_rates && reader->bars->count > 0)
        return true;
    return market_options_check_count(reader->options, reader->path, reader->bars->count,
                                      reader->first, reader->last, error);
}

/* Leaves the rates in one more column, whose name may tell their unit. */
static void name_rates(const BarReader *reader)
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
static bool put_in_order(const BarReader *reader, Warnings *warnings, GError **error)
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

static void unpack_closes(BarReader *reader)
{
    Bars *bars = reader->bars;
    bars_reserve(bars, bars->count = reader->close_count);
    g_array_set_size(reader->lines, bars->count);
    for (gsize row = 0; row < bars->count; row++) {
        Close close = reader->packed[row];
        bars->time[row] = close.time;
        g_array_index(reader->lines, guint32, row) = close.line;
        for (Column column = 0; column < STANDARD_COLUMNS; column++)
            bars->columns[column][row] = column == COLUMN_VOLUME ? NAN : close.value;
    }
    g_clear_pointer(&reader->packed, g_free);
}

Bars *bar_reader_finish(BarReader *reader, Warnings *warnings, GError **error)
{
    Bars *bars = reader->bars;
    if (reader->packs)
        unpack_closes(reader);
    if (!put_in_order(reader, warnings, error) || !check_count(reader, error))
        return NULL;
    extras_finish(reader->extras, bars, reader->path, warnings);
    extras_fall_back_on_ticks(bars, reader->options->as_first_release ? 1 : 0.2);
    if (reader->options->is_of_rates)
        name_rates(reader);
    bar_reader_warn(reader, warnings);
    warn_of_times(reader, warnings);
    bars->lines = g_array_steal(reader->lines, NULL);
    const char *path = reader->is_member ? rows_path(reader->rows) : reader->path;
    if (reader->table->returns != RETURNS_NONE)
        returns_warn(reader->table->returns, path, warnings);
    return reader->table->returns == RETURNS_NONE ||
                   returns_compound(bars, reader->table->returns, reader->path, error)
               ? g_steal_pointer(&reader->bars)
               : NULL;
}

bool bar_reader_is_done(const BarReader *reader)
{
    return reader->next_table != 0;
}

BarReader *bar_reader_new(const Table *table, Rows *rows, Times *times,
                          const MarketOptions *options, const char *name, bool is_member,
                          GError **error)
{
    g_autoptr(BarReader) reader = g_new(BarReader, 1);
    *reader = (BarReader){name,
                          options,
                          table,
                          rows,
                          times,
                          .bars = bars_new(),
                          .lines = g_array_new(FALSE, FALSE, sizeof(guint32)),
                          .symbol = g_string_new(NULL),
                          .first = G_MAXINT64,
                          .last = G_MININT64,
                          .is_member = is_member};
    reader->packs = is_member && table_has_closes_alone(table) && table->extras->len == 0 &&
                    table->columns[COLUMN_VOLUME] == NO_COLUMN &&
                    (options->is_of_many || table->columns[ROLE_SYMBOL] == NO_COLUMN);
    reader->extras = extras_new(table, reader->bars, name, error);
    return reader->extras ? g_steal_pointer(&reader) : NULL;
}

void bar_reader_free(BarReader *reader)
{
    g_clear_pointer(&reader->extras, extras_free);
    bars_free(reader->bars);
    g_array_unref(reader->lines);
    g_string_free(reader->symbol, TRUE);
    g_free(reader->packed);
    g_free(reader);
}
