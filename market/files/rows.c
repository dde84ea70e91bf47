/* Not libcsv, which copies every cell and calls back for it. Here cells stay where they were
 * read, and splitting costs one table lookup a byte. */
#include "market/files/rows.h"

#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "market/files/decoder.h"

#define ROW_LIMIT (2 * MIB)
#define CELL_LIMIT 100000
#define FIRST_SPAN (32 * KIB)

struct Rows {
    char *path;
    Decoder *decoder;
    GError *failure;
    char separator;
    bool ends_cell[256];
    bool is_drained;
    guint line;
    int date_columns[DATE_PARTS];
    char date[64];
    Row row;
    char **cells;
    char *at, *end;         /* what is unread; a NUL lies at `end` */
    char *buffer;           /* of four spans */
    gsize span;             /* grows until it holds a line, since a file is rewound many times */
    const char *last_break; /* of a line, in the buffer */
};

Rows *rows_open(const Part *part, const char *encoding, gint64 most_bytes, GError **error)
{
    Decoder *decoder = decoder_open(part, encoding, most_bytes, error);
    if (!decoder)
        return NULL;
    Rows *rows = g_new0(Rows, 1);
    rows->path = g_strdup(part->name);
    rows->date_columns[0] = -1;
    rows->decoder = decoder;
    rows->row.cells = rows->cells = g_new(char *, CELL_LIMIT);
    rows->span = FIRST_SPAN;
    rows->buffer = g_malloc(4 * rows->span + 1);
    return rows;
}

void rows_free(Rows *rows)
{
    decoder_free(rows->decoder);
    g_clear_error(&rows->failure);
    g_free(rows->path);
    g_free(rows->cells);
    g_free(rows->buffer);
    g_free(rows);
}

static void fill(Rows *rows, gsize size)
{
    while (size < 3 * rows->span && !rows->is_drained) {
        gssize got =
            decoder_read(rows->decoder, rows->buffer + size, 4 * rows->span - size, &rows->failure);
        rows->is_drained = got <= 0;
        size += MAX(got, 0);
    }
    rows->at = rows->buffer;
    rows->end = rows->buffer + size;
    *rows->end = '\0';
    /* The last byte may be the first of \r\n. */
    rows->last_break =
        memrchr(rows->buffer, '\n', size) ?: memrchr(rows->buffer, '\r', size - (size > 0));
}

/* Afterwards the buffer holds a whole row, unless the row is over the limit. */
static void refill(Rows *rows)
{
    gsize size = rows->end - rows->at;
    if (rows->is_drained ||
        (size >= 2 * rows->span && rows->last_break && rows->at < rows->last_break))
        return;
    memmove(rows->buffer, rows->at, size);
    fill(rows, size);
    while (!rows->last_break && !rows->is_drained && rows->span < ROW_LIMIT) {
        size = rows->end - rows->at;
        rows->span *= 2;
        rows->buffer = g_realloc(rows->buffer, 4 * rows->span + 1);
        fill(rows, size);
    }
}

void rows_rewind(Rows *rows, char separator)
{
    g_clear_error(&rows->failure);
    decoder_rewind(rows->decoder);
    rows->separator = separator;
    for (guint c = 0; c < G_N_ELEMENTS(rows->ends_cell); c++)
        rows->ends_cell[c] = c == (guchar)separator || c == '\n' || c == '\r' || c == '\0';
    rows->ends_cell['\t'] |= separator == ' ';
    rows->last_break = rows->at = rows->end = rows->buffer;
    rows->is_drained = false;
    rows->line = 1;
    refill(rows);
    rows->at += text_mark_size(rows->at, rows->end - rows->at);
}

static bool is_padding(const Rows *rows, char c)
{
    return c == ' ' || (c == '\t' && rows->separator != '\t');
}

static char *skip_padding(const Rows *rows, char *at)
{
    while (is_padding(rows, *at))
        at++;
    return at;
}

/* NULL unless a quote closes the cell. The opening one is then plain text, so that a stray quote
 * cannot swallow the rows after it. */
static char *find_closing_quote(const Rows *rows, char *opening)
{
    char *at = opening + 1;
    while (*(at = strchrnul(at, '"')) && at[1] == '"')
        at += 2;
    bool closes = *at && (rows->ends_cell[(guchar)at[1]] ||
                          rows->ends_cell[(guchar)*skip_padding(rows, at + 1)]);
    return closes ? at : NULL;
}

/* Moves the quoted text to where its opening quote was, and returns its new end. */
static char *unquote(Rows *rows, char *opening, const char *closing)
{
    char *to = opening;
    for (const char *from = skip_padding(rows, opening + 1); from < closing; from++) {
        rows->line += *from == '\n' || (*from == '\r' && from[1] != '\n');
        from += *from == '"';
        *to++ = *from;
    }
    return to;
}

/* Adds the next cell to the row, and returns the character that ended it. */
static char take_cell(Rows *rows)
{
    char *start = skip_padding(rows, rows->at);
    char *closing = *start == '"' ? find_closing_quote(rows, start) : NULL;
    char *at = closing ?: start;
    while (!rows->ends_cell[(guchar)*at])
        at++;
    char ending = *at;
    rows->at = at + (ending != '\0');

    char *end = closing ? unquote(rows, start, closing) : at;
    while (end > start && is_padding(rows, end[-1]))
        end--;
    *end = '\0';
    rows->cells[rows->row.count++] = start;
    return ending;
}

static bool fail(Rows *rows, const char *cause)
{
    return error_set(&rows->failure, ERROR_INPUT,
                     "%s:%u: %s\nsave the prices as CSV text, with one bar on each line",
                     rows->path, rows->row.line, cause);
}

/* Gives the character that ended the row. */
static bool take_cells(Rows *rows, char *ending)
{
    rows->row.count = 0;
    do {
        if (rows->row.count == CELL_LIMIT)
            return fail(rows,
                        "the row has more than the limit of " G_STRINGIFY(CELL_LIMIT) " cells");
        *ending = take_cell(rows);
    } while (*ending != '\n' && *ending != '\r' && *ending != '\0');
    return true;
}

/* A spreadsheet that expected another separator saves each whole row as one quoted cell. */
static bool split_wrapped_row(Rows *rows)
{
    char *only = rows->cells[0], *resume = rows->at, ending;
    if (rows->row.count > 1 || !strchr(only, rows->separator) || strpbrk(only, "\r\n"))
        return true;
    rows->at = only;
    bool ok = take_cells(rows, &ending);
    rows->at = resume;
    return ok;
}

static bool take_row(Rows *rows)
{
    const char *start = rows->at;
    char ending;
    rows->row.line = rows->line;
    if (!take_cells(rows, &ending))
        return false;
    if ((gsize)(rows->at - start) > ROW_LIMIT)
        return fail(rows, "the row is longer than the limit of 2 MiB");
    if (ending == '\0' && rows->at == rows->end && !rows->is_drained)
        return fail(rows, "a cell in quotes runs over too many lines");
    if (ending == '\0' && rows->at < rows->end)
        return fail(rows, "this is binary data, not text");
    rows->at += ending == '\r' && *rows->at == '\n';
    rows->line++;
    return split_wrapped_row(rows);
}

static bool is_blank(const Row *row)
{
    for (guint i = 0; i < row->count; i++)
        if (row->cells[i][0])
            return false;
    return true;
}

void rows_join_date(Rows *rows, const int *columns)
{
    memcpy(rows->date_columns, columns, sizeof rows->date_columns);
}

static void join_date(Rows *rows)
{
    const int *columns = rows->date_columns;
    const char *year = row_cell(&rows->row, columns[0]);
    bool is_compact = columns[1] == columns[0];
    if (strspn(year, "0123456789") != (is_compact ? 6 : 4))
        return;
    g_strlcpy(rows->date, year, 5);
    for (int i = 1; i < DATE_PARTS && (i == 1 || columns[i] >= 0); i++) {
        const char *part = columns[i] < 0 ? "1" : row_cell(&rows->row, columns[i]);
        part += is_compact ? 4 : 0;
        int length = (int)MIN(strcspn(part, ".,"), 10); /* pandas may write a month as 1.0 */
        gsize used = strlen(rows->date);
        g_snprintf(rows->date + used, sizeof rows->date - used, "%c%s%.*s", "?-- :"[i],
                   length == 1 ? "0" : "", length, part);
    }
    rows->cells[columns[0]] = rows->date;
}

const Row *rows_next(Rows *rows)
{
    do {
        refill(rows);
        if (rows->failure || rows->at == rows->end || !take_row(rows))
            return NULL;
    } while (is_blank(&rows->row));
    if (rows->date_columns[0] >= 0)
        join_date(rows);
    return &rows->row;
}

bool rows_check(const Rows *rows, GError **error)
{
    if (rows->failure)
        g_propagate_error(error, g_error_copy(rows->failure));
    return !rows->failure;
}

const char *rows_path(const Rows *rows)
{
    return rows->path;
}

void row_set(Row *copy, int column, const char *cell)
{
    g_autofree char *old = copy->cells[column];
    copy->cells[column] = g_strdup(cell);
}

Row *row_copy(const Row *row)
{
    Row *copy = g_memdup2(row, sizeof *row);
    copy->cells = g_new0(char *, row->count + 1);
    for (guint i = 0; i < row->count; i++)
        copy->cells[i] = g_strdup(row->cells[i]);
    return copy;
}

void row_free(Row *row)
{
    g_strfreev(row->cells);
    g_free(row);
}
