#include "market/files/csv.h"

#include "market/files/bar_reader.h"
#include "market/files/notation.h"
#include "market/files/sheet.h"

static Bars *read_table(Rows *rows, const MarketOptions *options, Warnings *warnings,
                        GError **error)
{
    g_autoptr(Table) table = table_find(rows, options, warnings, error);
    if (!table || !notation_settle(table, rows, options, warnings, error))
        return NULL;
    g_autoptr(Times) times = times_new(&table->format, options);
    g_autoptr(BarReader) reader =
        bar_reader_new(table, rows, times, options, rows_path(rows), false, error);
    if (!reader)
        return NULL;
    for (const Row *row = header_next_row(table->header, rows); row && !bar_reader_is_done(reader);
         row = rows_next(rows))
        if (!bar_reader_take_row(reader, row, error))
            return NULL;
    Bars *bars = rows_check(rows, error) ? bar_reader_finish(reader, warnings, error) : NULL;
    if (bars)
        bars->clock = times_clock(times, rows_path(rows), warnings);
    return bars;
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
