#include "market/files/extra_columns.h"

#include <math.h>
#include <string.h>

#include "market/cases.h"
#include "market/cell.h"
#include "market/number.h"
#include "market/payouts.h"

/* A value on a row that is no bar. */
typedef struct {
    gint64 time;
    guint extra;
    double value;
} Stray;

struct Extras {
    const Table *table;
    gsize numbers[BARS_MAX_COLUMNS];
    bool is_of_splits[BARS_MAX_COLUMNS], is_of_dividends[BARS_MAX_COLUMNS];
    bool has_amounts[BARS_MAX_COLUMNS]; /* so an N in it is no flag */
    GArray *strays;
    Cases words[BARS_MAX_COLUMNS];
};

/* A second MA becomes MA.1, as it does in pandas. No file's column can pass for a flow. */
static void add_column(Bars *bars, char *name)
{
    if (flow_is_named(name))
        g_strdelimit(name, ":", '_');
    g_autoptr(GString) unique = g_string_new(name);
    for (int copy = 1; bars_name_is_taken(bars, unique->str); copy++)
        g_string_printf(unique, "%s.%d", name, copy);
    bars_add_column(bars, unique->str);
}

Extras *extras_new(const Table *table, Bars *bars, const char *path, GError **error)
{
    if (bars->column_count + table->extras->len > BARS_MAX_COLUMNS)
        return error_null(error, ERROR_INPUT,
                          "%s has more than the limit of %d numeric columns\n"
                          "remove those that the strategy does not use",
                          path, BARS_MAX_COLUMNS);
    Extras *extras = g_new0(Extras, 1);
    extras->table = table;
    extras->strays = g_array_new(FALSE, FALSE, sizeof(Stray));
    for (guint i = 0; i < table->extras->len; i++) {
        g_autofree char *name = table_name(table, g_array_index(table->extras, int, i));
        extras->is_of_splits[i] = payouts_names_splits(name);
        extras->is_of_dividends[i] = payouts_names_dividends(name);
        add_column(bars, name);
    }
    return extras;
}

void extras_free(Extras *extras)
{
    g_array_unref(extras->strays);
    g_free(extras);
}

static bool parse(const Extras *extras, guint extra, const char *cell, double *value)
{
    return number_parse(cell, extras->table->format.decimal, value) ||
           (extras->is_of_splits[extra] && payouts_parse_ratio(cell, value)) ||
           (extras->table->is_of_members && !extras->has_amounts[extra] &&
            cell_parse_flag(cell, value));
}

static bool is_payout(const Extras *extras, guint extra)
{
    return extras->is_of_splits[extra] || extras->is_of_dividends[extra];
}

void extras_read(Extras *extras, const Row *row, double *values)
{
    const Table *table = extras->table;
    for (guint i = 0; i < table->extras->len; i++) {
        const char *cell = row_cell(row, g_array_index(table->extras, int, i));
        if (parse(extras, i, cell, &values[i])) {
            extras->numbers[i]++;
            extras->has_amounts[i] |= values[i] != 0 && values[i] != 1;
            continue;
        }
        values[i] = NAN;
        if (!cell_is_missing(cell))
            cases_add(&extras->words[i], row->line);
    }
}

void extras_keep_strays(Extras *extras, const Row *row, gint64 time)
{
    const GArray *columns = extras->table->extras;
    for (Stray stray = {time, 0, 0}; stray.extra < columns->len; stray.extra++) {
        guint i = stray.extra;
        if ((is_payout(extras, i) || extras->table->is_of_members) &&
            parse(extras, i, row_cell(row, g_array_index(columns, int, i)), &stray.value) &&
            (stray.value > 0 || !is_payout(extras, i))) {
            g_array_append_val(extras->strays, stray);
            extras->numbers[i]++;
        }
    }
}

static int latest_first(gconstpointer a, gconstpointer b)
{
    gint64 of_a = ((const Stray *)a)->time, of_b = ((const Stray *)b)->time;
    return (of_a < of_b) - (of_a > of_b);
}

/* Each goes to the next bar, unless a bar of the same time lists it too. */
static void place_strays(const Extras *extras, Bars *bars)
{
    if (extras->table->is_of_members)
        g_array_sort(extras->strays, latest_first);
    for (guint i = 0; i < extras->strays->len; i++) {
        Stray stray = g_array_index(extras->strays, Stray, i);
        gsize row = bars_find(bars, stray.time);
        double *value = &bars->columns[STANDARD_COLUMNS + stray.extra][row];
        if (row == bars->count || (bars->time[row] == stray.time && *value == stray.value))
            continue;
        if (!is_payout(extras, stray.extra))
            *value = isnan(*value) ? stray.value : *value;
        else
            *value = !(*value > 0)                       ? stray.value
                     : extras->is_of_splits[stray.extra] ? *value * stray.value
                                                         : *value + stray.value;
    }
}

/* MetaTrader writes both a count of ticks and a traded volume, which for currencies is 0, or is
 * there for some years only. */
void extras_fall_back_on_ticks(Bars *bars, double least_missing)
{
    for (guint i = STANDARD_COLUMNS; i < bars->column_count; i++) {
        if (!cell_key_matches(bars->names[i], "^tickvol"))
            continue;
        gsize missing = 0;
        for (gsize row = 0; row < bars->count; row++)
            missing += !(bars->columns[COLUMN_VOLUME][row] > 0);
        if ((double)missing >= least_missing * (double)bars->count)
            memcpy(bars->columns[COLUMN_VOLUME], bars->columns[i], bars->count * sizeof(double));
    }
}

void extras_finish(const Extras *extras, Bars *bars, const char *path, Warnings *warnings)
{
    place_strays(extras, bars);
    for (guint i = extras->table->extras->len; i-- > 0;) {
        Cases words = extras->words[i];
        if (words.count)
            warnings_add(warnings, "unreadable_cells",
                         "%s:%zu: the column \"%s\" has %zu cell%s without a number, %s", path,
                         words.first, bars->names[STANDARD_COLUMNS + i], words.count,
                         cases_plural(words),
                         words.count < extras->numbers[i] ? "left empty" : "and was left out");
        if (words.count >= extras->numbers[i])
            bars_remove_column(bars, STANDARD_COLUMNS + i);
    }
}
