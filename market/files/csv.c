#include "market/files/csv.h"

#include <math.h>
#include <string.h>

#include "base/message.h"
#include "market/cases.h"
#include "market/cell.h"
#include "market/files/extra_columns.h"
#include "market/files/notation.h"
#include "market/files/sort_rows.h"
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
    Times *times;
    Extras *extras;
    Bars *bars;
    GArray *lines;          /* of guint32, one for each bar */
    GString *symbol;        /* of the first bar */
    gint64 first, last;     /* of all rows, in the period or not */
    Cases empty, text, bad; /* the rows left out */
    bool has_percent_signs; /* after its rates */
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

/* Units, comments, repeated headers and totals are no bars. Prices without a time are a fault. */
static bool take_timeless_row(Reader *reader, const Row *row, GError **error)
{
    bool is_comment =
        row->cells[0][0] == '#' && !g_ascii_isupper(row->cells[0][1]) && row->cells[0][1] != '#';
    bool is_above_bars = reader->first > reader->last;
    bool has_price = table_has_price(reader->table, row);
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

static bool read_values(const Reader *reader, const Row *row, double *values, GError **error)
{
    for (int role = 0; role < STANDARD_COLUMNS; role++) {
        const char *cell = cell_of(reader, row, role);
        if (number_parse(cell, decimal_of(reader, role), &values[role]))
            continue;
        if (role != COLUMN_VOLUME || !cell_is_missing(cell))
            return refuse_number(reader, row, role, error);
        values[role] = NAN;
    }
    g_autofree char *fault = quality_find_fault(values);
    return !fault || refuse(reader, row, error,
                            "%s\n" MEND "; if columns are swapped, " PASS("columns"), fault);
}

/* Sources mark a day without trading by "null", by blanks or by zeros. Yahoo's pages also give a
 * dividend or a split a row of its own. */
static bool is_empty(const Reader *reader, const Row *row)
{
    if (reader->options->is_of_rates)
        return cell_is_missing(cell_of(reader, row, COLUMN_CLOSE));
    if (row->count == 2 && (strstr(row->cells[1], "Dividend") || strstr(row->cells[1], "Split")))
        return true;
    for (int role = 0; role < PRICE_COLUMNS; role++) {
        const char *cell = cell_of(reader, row, role);
        if (*cell >= '1' && *cell <= '9')
            return false;
        if (cell[strspn(cell, "0.,$")] != '\0' && !cell_is_missing(cell))
            return false;
    }
    return true;
}

static bool check_symbol(Reader *reader, const Row *row, GError **error)
{
    const char *symbol = cell_of(reader, row, ROLE_SYMBOL);
    if (reader->symbol->len == 0 && *symbol)
        g_string_assign(reader->symbol, symbol);
    if (!*symbol || g_ascii_strcasecmp(symbol, reader->symbol->str) == 0)
        return true;
    return refuse(reader, row, error, "the file holds more than one symbol: %s, then %s\n%s",
                  SHORT(cell_excerpt(reader->symbol->str)), SHORT(cell_excerpt(symbol)),
                  reader->options->is_of_rates
                      ? "keep the rows of one of them"
                      : "choose one with " SETTING("symbol") ", or " PASS_AS(
                            "columns", "symbol=" CHOICE_NONE) " if they form one series");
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
    const MarketOptions *options = reader->options;
    if (options->symbol &&
        g_ascii_strcasecmp(cell_of(reader, row, ROLE_SYMBOL), options->symbol) != 0)
        return true;
    bool has_clock = reader->table->columns[ROLE_CLOCK] != NO_COLUMN;
    gint64 time = 0;
    if (!times_read(reader->times, cell_of(reader, row, ROLE_TIME),
                    has_clock ? cell_of(reader, row, ROLE_CLOCK) : NULL, &time))
        return take_timeless_row(reader, row, error);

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
        {reader->text, "text_rows", "of text or totals"},
        {reader->bad, "bad_bars", "with an impossible or incomplete bar"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        if (cases[i].cases.count)
            warnings_add(warnings, cases[i].kind, "%s:%zu: dropped %zu row%s %s", reader->path,
                         cases[i].cases.first, cases[i].cases.count, cases_plural(cases[i].cases),
                         cases[i].what);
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
    if (reader->options->symbol && reader->first > reader->last)
        return error_set(error, ERROR_INPUT,
                         "%s has no rows for %s\ncheck " SETTING("symbol") " against the file",
                         reader->path, reader->options->symbol);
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

static bool read_rows(Reader *reader, Rows *rows, Warnings *warnings, GError **error)
{
    for (const Row *row = header_next_row(reader->table->header, rows); row; row = rows_next(rows))
        if (!take_row(reader, row, error))
            return false;
    if (!rows_check(rows, error) ||
        !order_bars(reader->bars, (guint32 *)reader->lines->data, reader->path,
                    reader->options->duplicates, warnings, error) ||
        !check_count(reader, error))
        return false;
    extras_finish(reader->extras, reader->bars, reader->path, warnings);
    if (reader->options->is_of_rates)
        name_rates(reader);
    warn_of_rows(reader, warnings);
    warn_of_times(reader, warnings);
    reader->bars->lines = g_array_steal(reader->lines, NULL);
    reader->bars->clock = times_clock(reader->times, reader->path, warnings);
    return true;
}

bool csv_is_of_rates(const char *path, const MarketOptions *options)
{
    g_autoptr(Rows) rows = options->columns ? NULL : rows_open(path, options->encoding, 0, NULL);
    return rows && table_is_of_rates(rows);
}

Bars *csv_read(const char *path, const MarketOptions *options, Warnings *warnings, GError **error)
{
    g_autoptr(Rows) rows = rows_open(path, options->encoding, options->file_size, error);
    g_autoptr(Table) table = rows ? table_find(rows, options, warnings, error) : NULL;
    if (!table || !notation_settle(table, rows, options, warnings, error))
        return NULL;

    g_autoptr(Bars) bars = bars_new();
    g_autoptr(Extras) extras = extras_new(table, bars, path, error);
    g_autoptr(Times) times = times_new(&table->format, options);
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(GString) symbol = g_string_new(NULL);
    Reader reader = {path,
                     options,
                     table,
                     times,
                     extras,
                     bars,
                     lines,
                     symbol,
                     .first = G_MAXINT64,
                     .last = G_MININT64};
    return extras && read_rows(&reader, rows, warnings, error) ? g_steal_pointer(&bars) : NULL;
}
