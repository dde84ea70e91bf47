#include "market/files/notation.h"

#include <string.h>

#include "base/message.h"
#include "market/cell.h"
#include "market/number.h"

#define ORDERS (ORDER_YMD + 1)
#define ENOUGH_ROWS 1000

static const char *const ORDER_FLAGS[ORDERS] = {NULL, "dmy", "mdy", "ymd"};

/* The first cell that can be read in two ways. */
typedef struct {
    char text[64];
    guint line; /* 0 if there is none */
} Doubt;

typedef struct {
    bool is_ruled_out[ORDERS];
    guint rows, year_changes; /* as the year-first order reads them */
    int year;
    gint64 last[ORDERS], longest_step[ORDERS]; /* in days */
    guint dates;
    Doubt doubt;
} OrderSurvey;

typedef struct {
    char of_prices, of_volume, of_extras; /* the mark that some cell proves, or 0 */
    Doubt doubt;
} MarkSurvey;

static void note_doubt(Doubt *doubt, const char *cell, guint line)
{
    if (doubt->line)
        return;
    g_autofree char *shown = cell_excerpt(cell);
    g_strlcpy(doubt->text, shown, sizeof doubt->text);
    doubt->line = line;
}

static guint count_orders(const OrderSurvey *survey)
{
    guint count = 0;
    for (DateOrder order = ORDER_DMY; order < ORDERS; order++)
        count += !survey->is_ruled_out[order];
    return count;
}

static DateOrder first_order(const OrderSurvey *survey)
{
    DateOrder order = ORDER_DMY;
    while (survey->is_ruled_out[order])
        order++;
    return order;
}

static void survey_date(OrderSurvey *survey, const char *cell, guint line)
{
    Stamp stamps[ORDERS];
    bool fits[ORDERS] = {false};
    const Stamp *first = NULL;
    for (DateOrder order = ORDER_DMY; order < ORDERS; order++) {
        Stamp *stamp = &stamps[order];
        if (survey->is_ruled_out[order] || !(fits[order] = stamp_parse(cell, order, stamp)))
            continue;
        first = first ?: stamp;
        gint64 time = 0;
        stamp_local_time(stamp, &time);
        time /= NANOSECONDS_PER_DAY;
        if (survey->dates > 0)
            survey->longest_step[order] =
                MAX(survey->longest_step[order], ABS(time - survey->last[order]));
        survey->last[order] = time;
        if (stamp->year != first->year || stamp->month != first->month || stamp->day != first->day)
            note_doubt(&survey->doubt, cell, line);
    }
    survey->dates += first != NULL;
    /* A cell that fits no order is the reader's to report. */
    for (DateOrder order = ORDER_DMY; first && order < ORDERS; order++)
        survey->is_ruled_out[order] = !fits[order];
    if (fits[ORDER_YMD]) {
        survey->year_changes += survey->rows++ > 0 && stamps[ORDER_YMD].year != survey->year;
        survey->year = stamps[ORDER_YMD].year;
    }
}

static bool refuse_order(const OrderSurvey *survey, const Rows *rows, GError **error)
{
    g_autoptr(GString) readings = g_string_new(NULL);
    g_autoptr(GString) flags = g_string_new(NULL);
    for (DateOrder order = ORDER_DMY; order < ORDERS; order++) {
        Stamp stamp;
        if (survey->is_ruled_out[order])
            continue;
        if (stamp_parse(survey->doubt.text, order, &stamp))
            g_string_append_printf(readings, "%s%d-%02d-%02d", readings->len ? " or " : "",
                                   stamp.year, stamp.month, stamp.day);
        g_string_append_printf(
            flags, flags->len ? " or " SETTING_AS("date-order", "%s") : PASS_AS("date-order", "%s"),
            ORDER_FLAGS[order]);
    }
    return error_set(error, ERROR_INPUT,
                     "%s:%u: \"%s\" could be %s, and no other row decides it\n%s", rows_path(rows),
                     survey->doubt.line, survey->doubt.text, readings->str, flags->str);
}

/* Monthly bars, read in the wrong order, are twelve days of each January and then a long leap. */
static void rule_out_leaps(OrderSurvey *survey)
{
    for (DateOrder order = ORDER_DMY; order <= ORDER_MDY; order++) {
        DateOrder other = ORDER_DMY + ORDER_MDY - order;
        if (!survey->is_ruled_out[other] && survey->dates >= 6 &&
            survey->longest_step[other] <= 95 && survey->longest_step[order] > 300)
            survey->is_ruled_out[order] = true;
    }
}

static bool is_dotted(const char *date)
{
    return date[strspn(date, "0123456789")] == '.';
}

static bool settle_order(Table *table, Rows *rows, Warnings *warnings, GError **error)
{
    OrderSurvey survey = {0};
    for (const Row *row = header_next_row(table->header, rows); row && count_orders(&survey) > 1;
         row = rows_next(rows)) {
        const char *cell = row_cell(row, table->columns[ROLE_TIME]);
        Stamp stamp;
        if (!survey.doubt.line && stamp_parse(cell, ORDER_UNKNOWN, &stamp))
            return true;
        survey_date(&survey, cell, row->line);
    }
    /* In 13/01/25, 14/01/25, ... the field that keeps changing is not the year. */
    if (count_orders(&survey) > 1 && survey.year_changes >= 2 &&
        (survey.year_changes > 100 || 2 * survey.year_changes >= survey.rows))
        survey.is_ruled_out[ORDER_YMD] = true;
    rule_out_leaps(&survey);

    table->format.order = first_order(&survey);
    if (count_orders(&survey) == 1 || !survey.doubt.line)
        return true;
    if (!is_dotted(survey.doubt.text) || !survey.is_ruled_out[ORDER_YMD])
        return refuse_order(&survey, rows, error);
    warnings_add(warnings, "assumed_date_order",
                 "%s:%u: \"%s\" was read with the day first, as is usual with dots\nif the month "
                 "is first, " PASS_AS("date-order", "mdy"),
                 rows_path(rows), survey.doubt.line, survey.doubt.text);
    return true;
}

static void survey_number(const Row *row, int column, char *proven, Doubt *doubt)
{
    const char *cell = row_cell(row, column);
    double with_point = 0, with_comma = 0;
    if (*proven || (!strpbrk(cell, ".,") && g_str_is_ascii(cell)))
        return;
    bool fits_point = number_parse(cell, '.', &with_point);
    bool fits_comma = number_parse(cell, ',', &with_comma);
    if (fits_point != fits_comma)
        *proven = fits_point ? '.' : ',';
    else if (fits_point && with_point != with_comma)
        note_doubt(doubt, cell, row->line);
}

static MarkSurvey survey_marks(const Table *table, Rows *rows)
{
    MarkSurvey survey = {0};
    guint seen = 0;
    for (const Row *row = header_next_row(table->header, rows); row; row = rows_next(rows)) {
        for (int role = 0; role < PRICE_COLUMNS; role++)
            survey_number(row, table->columns[role], &survey.of_prices, &survey.doubt);
        survey_number(row, table->columns[COLUMN_VOLUME], &survey.of_volume, &survey.doubt);
        for (guint i = 0; i < table->extras->len; i++)
            survey_number(row, g_array_index(table->extras, int, i), &survey.of_extras,
                          &survey.doubt);
        /* Spares a plain file of whole or three-place prices a second pass. */
        bool is_plain = table->header->separator == ',' && !strchr(survey.doubt.text, ',');
        if (++seen >= ENOUGH_ROWS && (survey.of_prices || is_plain))
            break;
    }
    return survey;
}

static bool settle_mark(Table *table, Rows *rows, Warnings *warnings, GError **error)
{
    MarkSurvey survey = survey_marks(table, rows);
    char proven = survey.of_prices ?: survey.of_volume ?: survey.of_extras;
    char separator = table->header->separator;
    table->format.decimal = proven ?: '.';
    table->volume_decimal = survey.of_volume ?: table->format.decimal;
    if (proven || !survey.doubt.line)
        return true;
    /* Semicolons separate cells where commas mark decimals, so there 1.234 may be a thousand. */
    if (strchr(survey.doubt.text, ',') || separator == ';')
        return error_set(error, ERROR_INPUT,
                         "%s:%u: the mark in \"%s\" could set off decimals or thousands, and no "
                         "other row decides it\n"
                         "name the decimal mark with " SETTING_AS(
                             "decimal", "point") " or " SETTING_AS("decimal", "comma"),
                         rows_path(rows), survey.doubt.line, survey.doubt.text);
    if (separator != ',')
        warnings_add(warnings, "assumed_decimal",
                     "%s:%u: the point in \"%s\" was read as the decimal mark\nif it separates "
                     "thousands, " PASS_AS("decimal", "comma"),
                     rows_path(rows), survey.doubt.line, survey.doubt.text);
    return true;
}

bool notation_settle(Table *table, Rows *rows, const MarketOptions *options, Warnings *warnings,
                     GError **error)
{
    table->format.order = options->date_order;
    table->format.decimal = table->volume_decimal = options->decimal;
    bool needs_order = !options->date_order && table->format.count == COUNT_NONE;
    return (!needs_order || settle_order(table, rows, warnings, error)) &&
           (options->decimal || settle_mark(table, rows, warnings, error));
}
