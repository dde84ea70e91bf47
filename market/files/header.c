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
    g_clear_pointer(&header->above, row_free);
    g_clear_pointer(&header->below, row_free);
    g_free(header);
}

static Header *header_new(char separator, const Row *row)
{
    return g_memdup2(&(Header){separator, row_copy(row), .last_line = row->line}, sizeof(Header));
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

static bool has_letter(const char *cell)
{
    while (*cell && !g_ascii_isalpha(*cell) && *cell != '%' && !(*cell & 0x80))
        cell++;
    return *cell;
}

/* Spares looking up each cell of a hundred rows of data, in thousands of columns or files. */
static bool may_name_columns(const Row *row)
{
    guint words = 0;
    for (guint i = 0; i < row->count; i++)
        words += has_letter(row->cells[i]) && !cell_is_missing(row->cells[i]);
    return words > (row->count > BARS_MAX_COLUMNS ? 1 : 0);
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
            if (!may_name_columns(row))
                continue;
            int score = roles_find(row, choices).prices_named;
            bool has_year = role_find_date_part(row, 0) != NO_COLUMN;
            score = score ?: has_year && role_find_date_part(row, 1) != NO_COLUMN;
            bool is_prose = *separator == ' ' && score < PRICE_COLUMNS && row->count > 8;
            if (score <= best_score || is_prose ||
                (score < 3 && (*separator == ' ' || !(has_year || has_time_name(row)))))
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

static bool is_time(const char *cell)
{
    Stamp stamp;
    double number = 0;
    return stamp_is_valid(cell, &stamp) ||
           (number_parse_either(cell, &number) && number >= SMALLEST_COUNT);
}

bool header_labels_symbols(const Row *row)
{
    return cell_key_matches(row->cells[0], "^(ticker|symbol)s?$");
}

static bool has_number(const Row *row)
{
    for (guint i = 0; i < row->count; i++)
        if (number_is_valid(row->cells[i]) || is_time(row->cells[i]))
            return true;
    return false;
}

/* Tickers may look like numbers, as 7203.T does. R leaves out the name of the first column, so that
 * the header is one cell short. */
static void fit_to_neighbours(Header *header, Rows *rows)
{
    Row *names = header->row;
    const Row *next;
    rows_rewind(rows, header->separator);
    while ((next = rows_next(rows)) && next->line <= header->last_line)
        if (next->line < names->line) {
            g_clear_pointer(&header->above, row_free);
            header->above = row_copy(next);
        }
    if (next && (header_labels_symbols(next) || (!next->cells[0][0] && !has_number(next)))) {
        header->below = row_copy(next);
        header->last_line = next->line;
    }
    if (!next || next->count != names->count + 1 || has_time_name(names) ||
        !next->cells[names->count][0] || !names->cells[0][0] || !is_time(next->cells[0]))
        return;
    names->cells = g_renew(char *, names->cells, ++names->count + 1);
    memmove(names->cells + 1, names->cells, names->count * sizeof(char *));
    names->cells[0] = g_strdup("");
}

/* Whatever its other cells are: a ticker may be a number, such as 600519. */
static bool starts_as_header(const Row *row)
{
    Stamp stamp;
    return role_is_time_name(row->cells[0]) ? !stamp_is_valid(row_cell(row, 1), &stamp)
                                            : header_labels_symbols(row);
}

/* The column of the time, which a symbol or a row number may precede, if numbers follow it. */
static int find_time(const Row *row, guint fewest_numbers)
{
    if (starts_as_header(row))
        return NO_COLUMN;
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
    guint values = 0;
    for (guint i = first_price; i < bar->count; i++)
        values += bar->cells[i][0] != '\0';
    if (values >= PRICE_COLUMNS && column - first_price < STANDARD_COLUMNS)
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

/* Between blanks, any title of so many words would fit, unless the time is a number. */
static bool names_columns(const Row *row, const Row *bar, char separator)
{
    bool lacks_first = row->count + 1 == bar->count && bar->cells[row->count][0] &&
                       !has_time_name(row) && (separator != ' ' || number_is_valid(bar->cells[0]));
    return (row->count == bar->count || lacks_first) &&
           count_filled(row) + 1 >= count_filled(bar) &&
           (starts_as_header(row) || !row->cells[0][0] || !number_is_valid(row_cell(row, 2))) &&
           (row->count == 1 || !cell_is_missing(row_cell(row, 1)));
}

/* Whether `row` only adds to the header `names`: tickers, units, or the name of pandas' index. */
static bool adds_to(const Row *names, const Row *row)
{
    const Choices none = {0};
    if (!names || names->count != row->count || count_filled(names) < 2)
        return false;
    if (has_time_name(row))
        return count_filled(row) == 1;
    return has_time_name(names) ||
           (roles_find(names, &none).prices_named > 0 && roles_find(row, &none).prices_named == 0);
}

/* Looks for the first bar. A full row of words above it is a header in unknown words. */
static Header *find_by_first_bar(Rows *rows, char separator, guint fewest_numbers)
{
    g_autoptr(Row) above = NULL;
    const Row *row;
    rows_rewind(rows, separator);
    for (int i = 0; i < TITLE_LIMIT && (row = rows_next(rows)); i++) {
        int time = find_time(row, fewest_numbers);
        if (time != NO_COLUMN && above && names_columns(above, row, separator))
            return header_new(separator, above);
        if (time != NO_COLUMN)
            return make_up(separator, row, time);
        if (find_time(row, 0) != NO_COLUMN || adds_to(above, row))
            continue;
        g_clear_pointer(&above, row_free);
        above = row_copy(row);
    }
    return NULL;
}

bool header_is_year(const char *cell)
{
    return g_ascii_string_to_unsigned(cell, 10, 1800, 2100, NULL, NULL);
}

/* A row of words with a time's name anywhere in it, over a row with a time there. */
static Header *find_by_time_name(Rows *rows, char separator)
{
    g_autoptr(Row) above = NULL;
    const Row *row;
    rows_rewind(rows, separator);
    for (int i = 0; i < TITLE_LIMIT && (row = rows_next(rows)); i++) {
        int year = above ? role_find_date_part(above, 0) : NO_COLUMN;
        for (int column = 0; above && above->count > 1 && column < (int)above->count; column++)
            if (column == year
                    ? number_is_valid(row_cell(row, column))
                    : (is_time(row_cell(row, column)) || header_is_year(row_cell(row, column))) &&
                          role_is_time_name(above->cells[column]))
                return header_new(separator, above);
        g_clear_pointer(&above, row_free);
        above = has_number(row) ? NULL : row_copy(row);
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
                             ? "give a file with the columns Date and Rate"
                             : "give a file with the columns Date, Open, High, Low and Close";
    if (!first)
        return error_null(error, ERROR_INPUT, "%s is empty\n%s", rows_path(rows), advice);
    return error_null(error, ERROR_INPUT,
                      "%s has no header and no bar in its first %d rows; it starts \"%s\"\n%s",
                      rows_path(rows), TITLE_LIMIT, first, advice);
}

Header *header_find(Rows *rows, const Choices *choices, GError **error)
{
    Header *header = find_named(rows, choices);
    /* The comma goes late: with decimal commas it would split any row into numbers. */
    const guint wanted[] = {PRICE_COLUMNS, 1};
    for (gsize i = 0; i < G_N_ELEMENTS(wanted); i++)
        for (const char *separator = ";\t|, "; !header && *separator; separator++)
            header = find_by_first_bar(rows, *separator, wanted[i]);
    for (const char *separator = ";\t|,"; !header && *separator; separator++)
        header = find_by_time_name(rows, *separator);
    if (header && header->last_line)
        fit_to_neighbours(header, rows);
    return header ?: explain_absence(rows, choices, error);
}
