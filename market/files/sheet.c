#include "market/files/sheet.h"

#include "base/message.h"
#include "market/cell.h"
#include "market/files/table.h"

Rows *sheet_open(const char *path, const MarketOptions *options, GError **error)
{
    g_autoptr(GPtrArray) parts = container_open(path, options->sheet, error);
    if (!parts)
        return NULL;
    const Part *chosen = parts->pdata[0];
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_autoptr(GPtrArray) with_prices = g_ptr_array_new();
    for (guint i = 0; i < parts->len && parts->len > 1; i++) {
        const Part *part = parts->pdata[i];
        g_autoptr(Rows) rows = rows_open(part, options->encoding, 0, NULL);
        g_ptr_array_add(all, part->member);
        if (rows && table_is_worth_reading(rows, options)) {
            g_ptr_array_add(with_prices, part->member);
            chosen = part;
        }
    }
    if (parts->len == 1 || with_prices->len == 1)
        return rows_open(chosen, options->encoding, options->file_size, error);
    g_autofree char *list = cell_list(with_prices->len ? with_prices : all);
    return error_null(error, ERROR_INPUT,
                      with_prices->len
                          ? "%s has prices in more than one sheet or file: %s\n"
                            "choose one with " SETTING("sheet")
                          : "%s has no prices that rbi can find in any of: %s\n"
                            "to see what one of them lacks, name it with " SETTING("sheet"),
                      g_str_equal(path, "-") ? "standard input" : path, list);
}
