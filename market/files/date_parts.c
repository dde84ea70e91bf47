#include "market/files/date_parts.h"

#include <string.h>

#include "market/cell.h"
#include "market/files/profile.h"

/* 200107 could also be 7 January 2020, but a series of days does not go from 12 back to 1. */
static bool holds_months(const GPtrArray *sample, int column, const char *name)
{
    bool is_sure = cell_key_matches(name, "month|yyyymm$");
    gint64 previous = 0;
    guint count = 0;
    for (guint i = 0; i < sample->len; i++) {
        const char *cell = row_cell(sample->pdata[i], column);
        gint64 value = g_ascii_strtoll(cell, NULL, 10), year = value / 100, month = value % 100;
        if (!g_ascii_isdigit(*cell) || (count > 0 && strspn(cell, "0123456789") == 4))
            continue; /* a title, or a table of years below */
        if (year < 1800 || year > 2100 || month < 1 || month > 12)
            return false;
        is_sure |= year % 100 > 12 || year % 100 == 0 || ABS(value - previous) == 101 - 12;
        previous = value;
        count++;
    }
    return count > 0 && is_sure;
}

static bool holds_years(const GPtrArray *sample, int column)
{
    FOR_EACH_POINTER (const Row, row, sample)
        if (!header_is_year(row_cell(row, column)))
            return false;
    return sample->len > 0;
}

static bool has_whole_dates(const Header *header, const GPtrArray *sample)
{
    for (int i = 0; i < (int)header->row->count; i++) {
        Profile profile = profile_column(sample, i);
        Contents contents = profile_contents(&profile);
        if (contents == HOLDS_DATES || contents == HOLDS_MOMENTS ||
            (contents >= HOLDS_SERIALS && role_is_time_name(header->row->cells[i])))
            return true;
    }
    return false;
}

void date_parts_join(Header *header, Rows *rows)
{
    Row *names = header->row;
    g_autoptr(GPtrArray) sample = profile_take_sample(header, rows, NULL);
    if (has_whole_dates(header, sample))
        return;
    int columns[DATE_PARTS] = {NO_COLUMN, NO_COLUMN, NO_COLUMN, NO_COLUMN, NO_COLUMN};
    for (int i = 0; i < (int)names->count && columns[0] == NO_COLUMN; i++)
        if ((i == 0 || role_is_time_name(names->cells[i]) ||
             cell_key_matches(names->cells[i], "month|yyyymm")) &&
            holds_months(sample, i, names->cells[i]))
            columns[0] = columns[1] = i;
    for (int part = 0; part < DATE_PARTS && columns[part] == NO_COLUMN; part++)
        if ((columns[part] = role_find_date_part(names, part)) == NO_COLUMN)
            break;
    if (columns[0] == NO_COLUMN && role_is_time_name(names->cells[0]) && holds_years(sample, 0))
        columns[0] = 0;
    if (columns[0] == NO_COLUMN)
        return;
    for (int part = 1; part < DATE_PARTS && columns[part] != columns[0] && columns[part] >= 0;
         part++)
        row_set(names, columns[part], "");
    if (!role_is_time_name(names->cells[columns[0]]))
        row_set(names, columns[0], "Date");
    rows_join_date(rows, columns);
}
