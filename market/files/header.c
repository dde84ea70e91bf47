#include "market/files/header.h"

#include <string.h>

#include "market/cell.h"
#include "market/number.h"
#include "market/stamp.h"

#define SEPARATORS ",;\t| "
#define TITLE_LIMIT 100
#define SMALLEST_COUNT 10000 /* of a time that is a number: 1927, to a spreadsheet */

static const char *const BINANCE_NAMES[] = {
    "Open time",
    "Open",
    "High",
    "Low",
    "Close",
    "Volume",
    "",
    "Quote volume",
    "Trades",
    "Taker buy volume",
    "Taker buy quote volume",
    "",
};
#define BINANCE_CLOSE_TIME 6

void header_free(Header *header)
{
    g_clear_pointer(&header->row, row_free);
    g_free(header);
}

static Header *header_new(char separator, const Row *row)
{
    return g_memdup2(&(Header){separator, row_copy(row), row->line, false}, sizeof(Header));
}

const Row *header_next_row(const Header *header, Rows *rows)
{
    const Row *row;
    rows_rewind(rows, header->separator);
    do
        row = rows_next(rows);
    while (row && row->line <= header->last_line);
    return row;
}

static bool has_time_name(const Row *row)
{
    for (guint i = 0; i < row->count; i++)
        if (role_is_time_name(row->cells[i]))
            return true;
    return false;
}

/* The row that names most of the four prices. One that names only some is still the header:
 * taking it for a title would put each column in the wrong role. */
static Header *find_named(Rows *rows, const Choices *choices)
{
    g_autoptr(Header) best = NULL;
    int best_score = 0;
    /* Spaces also part the words of a name, so they count only where nothing else does. */
    for (const char *separator = SEPARATORS; *separator && !(best && *separator == ' ');
         separator++) {
        rows_rewind(rows, *separator);
        const Row *row;
        for (int i = 0; i < TITLE_LIMIT && (row = rows_next(rows)); i++) {
            int score = roles_find(row, choices).prices_named;
            if (score <= best_score || (score < 3 && (*separator == ' ' || !has_time_name(row))))
                continue;
            g_clear_pointer(&best, header_free);
            best = header_new(*separator, row);
            best_score = score;
            if (score == PRICE_COLUMNS)
                return g_steal_pointer(&best);
        }
    }
    return g_steal_pointer(&best);
}

/* yfinance adds a row of tickers, which may look like numbers, as 7203.T does. R leaves out the
 * name of the first column, so that the header is one cell short. */
static void fit_to_next_row(Header *header, Rows *rows)
{
    const Row *next = header_next_row(header, rows);
    Row *names = header->row;
    Stamp stamp;
    if (next && g_str_equal(next->cells[0], "Ticker"))
        header->last_line = next->line;
    if (!next || next->count != names->count + 1 || has_time_name(names) ||
        !next->cells[names->count][0] || !names->cells[0][0] ||
        !stamp_is_valid(next->cells[0], &stamp))
        return;
    names->cells = g_renew(char *, names->cells, ++names->count + 1);
    memmove(names->cells + 1, names->cells, names->count * sizeof(char *));
    names->cells[0] = g_strdup("");
}

static bool is_time(const char *cell)
{
    Stamp stamp;
    double number = 0;
    return stamp_is_valid(cell, &stamp) ||
           (number_parse_either(cell, &number) && number >= SMALLEST_COUNT);
}

/* The column of the time, which a symbol or a row number may precede, if numbers follow it. */
static int find_time(const Row *row, guint fewest_numbers)
{
    int time = is_time(row_cell(row, 0)) ? 0 : 1;
    guint numbers = 0;
    for (guint i = time + 1; i < row->count; i++)
        numbers += number_is_valid(row->cells[i]);
    return is_time(row_cell(row, time)) && numbers >= fewest_numbers ? time : NO_COLUMN;
}

static bool is_binance(const Row *row)
{
    const char *close_time = row_cell(row, BINANCE_CLOSE_TIME);
    return row->count >= G_N_ELEMENTS(BINANCE_NAMES) && g_str_has_suffix(close_time, "999") &&
           strlen(close_time) == strlen(row->cells[0]);
}

static char *usual_name(const Row *bar, int time, int column)
{
    int first_price = time + 1 + (strchr(row_cell(bar, time + 1), ':') != NULL);
    if (column < time)
        return g_strdup(number_is_valid(bar->cells[column]) ? "" : "Symbol");
    if (column < first_price)
        return g_strdup(column == time ? "Date" : "Time");
    if (bar->cells[column][0] == '\0')
        return g_strdup("");
    if (column - first_price < STANDARD_COLUMNS)
        return g_strdup(STANDARD_NAMES[column - first_price]);
    return g_strdup_printf("Column %d", column + 1);
}

static Header *make_up(char separator, const Row *bar, int time)
{
    Header *header = header_new(separator, bar);
    header->is_assumed = !is_binance(bar);
    header->last_line = 0; /* a row above may be a damaged bar, which must not pass for a title */
    for (guint i = 0; i < bar->count; i++) {
        g_free(header->row->cells[i]);
        header->row->cells[i] =
            header->is_assumed ? usual_name(bar, time, (int)i)
                               : g_strdup(i < G_N_ELEMENTS(BINANCE_NAMES) ? BINANCE_NAMES[i] : "");
    }
    return header;
}

static guint count_filled(const Row *row)
{
    guint count = 0;
    for (guint i = 0; i < row->count; i++)
        count += row->cells[i][0] != '\0';
    return count;
}

static bool names_columns(const Row *row, const Row *bar)
{
    return row->count == bar->count && count_filled(row) + 1 >= count_filled(bar) &&
           !number_is_valid(row_cell(row, 2)) && !cell_is_missing(row_cell(row, 1));
}

/* Looks for the first bar. A full row of words above it is a header in unknown words. */
static Header *find_by_first_bar(Rows *rows, char separator, guint fewest_numbers)
{
    g_autoptr(Row) above = NULL;
    const Row *row;
    rows_rewind(rows, separator);
    for (int i = 0; i < TITLE_LIMIT && (row = rows_next(rows)); i++) {
        int time = find_time(row, fewest_numbers);
        if (time != NO_COLUMN && above && names_columns(above, row))
            return header_new(separator, above);
        if (time != NO_COLUMN)
            return make_up(separator, row, time);
        g_clear_pointer(&above, row_free);
        above = row_copy(row);
    }
    return NULL;
}

/* A header that is past a limit could not be read, and only its own separator shows that. */
static bool check_first_rows(Rows *rows, GError **error)
{
    for (const char *separator = "\n,;\t|"; *separator; separator++) {
        rows_rewind(rows, *separator);
        for (int i = 0; i < TITLE_LIMIT && rows_next(rows); i++)
            continue;
        if (!rows_check(rows, error))
            return false;
    }
    return true;
}

static Header *explain_absence(Rows *rows, const Choices *choices, GError **error)
{
    if (!check_first_rows(rows, error))
        return NULL;
    rows_rewind(rows, '\n');
    const Row *row = rows_next(rows);
    g_autofree char *first = row ? cell_excerpt(row->cells[0]) : NULL;
    const char *advice = choices->is_of_rates
                             ? "give a CSV file with the columns Date and Rate"
                             : "give a CSV file with the columns Date, Open, High, Low and Close";
    if (!first)
        return error_null(error, ERROR_INPUT, "%s is empty\n%s", rows_path(rows), advice);
    return error_null(error, ERROR_INPUT,
                      "%s has no header and no bar in its first %d rows; it starts \"%s\"\n%s",
                      rows_path(rows), TITLE_LIMIT, first, advice);
}

Header *header_find(Rows *rows, const Choices *choices, GError **error)
{
    Header *header = find_named(rows, choices);
    if (header)
        fit_to_next_row(header, rows);
    /* The comma goes late: with decimal commas it would split any row into numbers. */
    const guint wanted[] = {PRICE_COLUMNS, 1};
    for (gsize i = 0; i < G_N_ELEMENTS(wanted); i++)
        for (const char *separator = ";\t|, "; !header && *separator; separator++)
            header = find_by_first_bar(rows, *separator, wanted[i]);
    return header ?: explain_absence(rows, choices, error);
}
