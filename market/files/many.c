#include "market/files/many.h"

#include <string.h>

#include "base/message.h"
#include "market/cell.h"
#include "market/files/bar_reader.h"
#include "market/files/notation.h"
#include "market/files/sheet.h"

#define CURRENCY_NAME "^((price|quote|trading)?currency(code)?|ccy|curcdd?|wahrung|devise)$"
#define TICKER "^(?!VALUE|LEVEL|INDEX|RET|ADJ|PX)[A-Z0-9^][A-Z0-9.=/-]*$"

typedef struct {
    char *symbol, *name;
    Table table; /* the file's, with this one's columns; it owns only `extras` */
    Times *times;
    BarReader *reader;
    char currency[CURRENCY_SIZE];
} Slot;

typedef struct {
    Rows *rows;
    const MarketOptions *options;
    const Table *table;
    Intake *intake;
    GPtrArray *slots;
    GHashTable *times;   /* by their column */
    GHashTable *by_cell; /* of a long table: each spelling of a symbol, and its Slot or NULL */
    BarReader *others;   /* takes the rows that are no instrument's */
    int currency;        /* its column, or NO_COLUMN */
    bool has_parts;      /* tables were pasted side by side */
    gsize values;        /* in a wide table so far */
} Pass;

static void slot_free(void *any)
{
    Slot *slot = any;
    g_clear_pointer(&slot->reader, bar_reader_free);
    g_array_unref(slot->table.extras);
    g_free(slot->symbol);
    g_free(slot->name);
    g_free(slot);
}

static Times *times_of(const Pass *pass, int column)
{
    if (!g_hash_table_contains(pass->times, GINT_TO_POINTER(column)))
        g_hash_table_insert(pass->times, GINT_TO_POINTER(column),
                            times_new(&pass->table->format, pass->options));
    return g_hash_table_lookup(pass->times, GINT_TO_POINTER(column));
}

/* Takes the extras of `table`. `symbol` is NULL for a file's only instrument. */
static Slot *add_slot(const Pass *pass, const char *symbol, Table table, GError **error)
{
    const char *path = rows_path(pass->rows);
    Slot *slot = g_new(Slot, 1);
    *slot =
        (Slot){g_strdup(symbol), symbol ? g_strdup_printf("%s (%s)", path, symbol) : g_strdup(path),
               table, .times = times_of(pass, table.columns[ROLE_TIME])};
    g_ptr_array_add(pass->slots, slot);
    if (pass->slots->len > MOST_MEMBERS)
        return error_null(
            error, ERROR_INPUT,
            "%s has more than the limit of %d symbols\nchoose some with " SETTING("symbol"), path,
            MOST_MEMBERS);
    if (pass->slots->len > 1 && table.extras->len >= MOST_FIELDS)
        return error_null(error, ERROR_INPUT,
                          "%s has more than the limit of %d numeric columns for each symbol\n"
                          "remove those that the strategy does not use",
                          path, MOST_FIELDS);
    slot->reader = bar_reader_new(&slot->table, pass->rows, slot->times, pass->options, slot->name,
                                  true, error);
    return slot->reader ? slot : NULL;
}

static Slot *add_whole(const Pass *pass, const char *symbol, GError **error)
{
    Table table = *pass->table;
    g_array_ref(table.extras);
    return add_slot(pass, symbol, table, error);
}

/* `only` has the bars of a table that proved to be one instrument's, or is NULL. */
static bool is_read(const Table *table, const Bars *only, int column)
{
    const Symbols *symbols = table->series.symbols;
    const char *name = table->series.names->cells[column];
    for (int role = 0; role < ROLE_COUNT; role++)
        if (table->columns[role] == column && (only || role != COLUMN_VOLUME))
            return true;
    if (only)
        return table->series.name &&
               g_strv_contains((const char **)only->names, SHORT(cell_text(name)));
    for (guint i = 0; symbols->owners[column] == SHARED && i < symbols->names->len; i++)
        if (symbols->starts[i] == column)
            return true;
    return symbols->owners[column] != SHARED;
}

static void warn_of_other_columns(const Pass *pass, const Bars *only, Warnings *warnings)
{
    const Series *series = &pass->table->series;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    /* NAV may be the name of a fund's closes, or a ticker. */
    const char *close = row_cell(pass->table->header->row, pass->table->columns[COLUMN_CLOSE]);
    bool is_of_closes =
        series->name || (only && table_has_closes_alone(pass->table) &&
                         g_regex_match(cell_pattern("^[A-Z]{1,4}$"), close, 0, NULL));
    for (int i = 1; series->names && is_of_closes && i < (int)series->names->count; i++) {
        char *name = series->names->cells[i];
        if (*name && !g_str_has_prefix(name, "Unnamed: ") && !is_read(pass->table, only, i))
            g_ptr_array_add(names, name);
    }
    g_autofree char *list = cell_list(names);
    if (names->len > 0)
        warnings_add(
            warnings, "skipped_columns",
            "%s: these columns do not seem to hold closes, so they are not in the universe: %s\n"
            "for an instrument, leave its missing prices blank, and name it by its symbol",
            rows_path(pass->rows), list);
}

static bool add_columns(Pass *pass, GError **error)
{
    const Symbols *symbols = pass->table->series.symbols;
    FOR_EACH_POINTER (const char, symbol, symbols->names) {
        Table table;
        if (pass->intake->wants(pass->intake, symbol) &&
            (!table_of_symbol(&table, pass->table, (int)symbol_index, rows_path(pass->rows),
                              error) ||
             !add_slot(pass, symbol, table, error)))
            return false;
        pass->has_parts |= symbols->starts[symbol_index] > 0;
    }
    return true;
}

static bool read_time(const Table *table, Times *times, const Row *row, gint64 *time)
{
    int clock = table->columns[ROLE_CLOCK];
    return times_read(times, row_cell(row, table->columns[ROLE_TIME]),
                      clock == NO_COLUMN ? NULL : row_cell(row, clock), time);
}

static void note_currency(const Pass *pass, Slot *slot, const Row *row)
{
    if (pass->currency != NO_COLUMN && !*slot->currency)
        g_strlcpy(slot->currency, row_cell(row, pass->currency), CURRENCY_SIZE);
}

static bool take_wide_row(Pass *pass, const Row *row, GError **error)
{
    gint64 time = 0;
    bool has_time = false, is_any_bar = false;
    const Times *read = NULL;
    FOR_EACH_POINTER (Slot, slot, pass->slots) {
        if (slot->times != read)
            has_time = read_time(&slot->table, slot->times, row, &time);
        read = slot->times;
        is_any_bar |= has_time;
        if (has_time && !bar_reader_take_timed_row(slot->reader, row, time, error))
            return false;
        if (!has_time && pass->has_parts && table_has_price(&slot->table, row) &&
            !bar_reader_take_timeless_row(slot->reader, row, error))
            return false;
    }
    /* Every symbol gets its own copy of a column that they share. */
    if (is_any_bar && times_is_in_period(read))
        pass->values += (gsize)pass->slots->len * (1 + pass->table->extras->len);
    if (pass->values > BARS_MAX_BYTES / sizeof(double))
        return error_set(
            error, ERROR_INPUT,
            "%s:%u: the bars pass the limit of 4 GiB here\nchoose a period with " SETTING(
                "from") " and " SETTING("to"),
            rows_path(pass->rows), row->line);
    if (is_any_bar)
        return bar_reader_take_timed_row(pass->others, NULL, time, error);
    FOR_EACH_POINTER (Slot, slot, pass->slots)
        if (!table_has_price(pass->table, row) && table_has_price(&slot->table, row))
            return pass->has_parts || bar_reader_take_timeless_row(slot->reader, row, error);
    return bar_reader_take_timeless_row(pass->others, row, error);
}

/* Leaves `*slot` NULL for a symbol that is not wanted. */
static bool find_slot(const Pass *pass, const char *cell, Slot **slot, GError **error)
{
    if (g_hash_table_lookup_extended(pass->by_cell, cell, NULL, (gpointer *)slot))
        return true;
    g_autofree char *symbol = cell_text(cell), *folded = cell_fold(symbol),
                    *key = g_ascii_strup(*folded ? folded : symbol, -1);
    *slot = g_hash_table_lookup(pass->by_cell, key);
    if (!*slot && pass->intake->wants(pass->intake, symbol) &&
        !(*slot = add_whole(pass, symbol, error)))
        return false;
    g_hash_table_insert(pass->by_cell, g_steal_pointer(&key), *slot);
    g_hash_table_insert(pass->by_cell, g_strdup(cell), *slot);
    return true;
}

static bool take_long_row(Pass *pass, const Row *row, GError **error)
{
    const Table *table = pass->table;
    const char *cell = row_cell(row, table->columns[ROLE_SYMBOL]);
    gint64 time = 0;
    if (!read_time(table, times_of(pass, table->columns[ROLE_TIME]), row, &time))
        return bar_reader_take_timeless_row(pass->others, row, error);
    if (!*cell)
        return !table_has_price(table, row) ||
               error_set(error, ERROR_INPUT,
                         "%s:%u: the row has prices, but no symbol\ngive every row its symbol",
                         rows_path(pass->rows), row->line);
    Slot *slot = NULL;
    if (!find_slot(pass, cell, &slot, error))
        return false;
    if (slot)
        note_currency(pass, slot, row);
    return bar_reader_take_timed_row(pass->others, NULL, time, error) &&
           (!slot || bar_reader_take_timed_row(slot->reader, row, time, error));
}

static bool take_own_row(Pass *pass, const Row *row, GError **error)
{
    Slot *slot = pass->slots->pdata[0];
    if (pass->currency != NO_COLUMN && table_has_price(pass->table, row))
        note_currency(pass, slot, row);
    return bar_reader_take_row(slot->reader, row, error);
}

static bool read_rows(Pass *pass, GError **error)
{
    const Table *table = pass->table;
    bool is_wide = table->series.symbols;
    bool is_long =
        !is_wide && pass->options->is_of_many && table->columns[ROLE_SYMBOL] != NO_COLUMN;
    if (is_wide ? !add_columns(pass, error) : !is_long && !add_whole(pass, NULL, error))
        return false;
    if (!is_long && pass->slots->len == 0)
        return true;
    const BarReader *last =
        is_wide || is_long ? pass->others : ((Slot *)pass->slots->pdata[0])->reader;
    for (const Row *row = header_next_row(table->header, pass->rows);
         row && !bar_reader_is_done(last); row = rows_next(pass->rows))
        if (!(is_wide ? take_wide_row : is_long ? take_long_row : take_own_row)(pass, row, error))
            return false;
    return rows_check(pass->rows, error);
}

/* The only column's name, as in Date,SPY; or NULL. */
static const char *find_ticker(const Pass *pass)
{
    const char *name = pass->options->is_of_many ? pass->table->series.name : NULL;
    return name && g_regex_match(cell_pattern(TICKER), name, 0, NULL) ? name : NULL;
}

static bool deliver(const Pass *pass, const char *path, Warnings *warnings, GError **error)
{
    bar_reader_warn(pass->others, warnings);
    if (pass->table->series.symbols)
        warn_of_other_columns(pass, NULL, warnings);
    const Times *clocked = NULL;
    Clock clock = {0};
    FOR_EACH_POINTER (Slot, slot, pass->slots) {
        if (slot->times != clocked)
            clock = times_clock(clocked = slot->times, rows_path(pass->rows), warnings);
        g_autofree char *symbol =
            g_strdup(slot->symbol ?: find_ticker(pass)) ?: listing_symbol_of_file(path);
        if (!slot->symbol && !pass->intake->wants(pass->intake, symbol))
            continue;
        g_autoptr(Listing) listing = listing_new(symbol, slot->name, NULL, warnings);
        if (!(listing->bars = bar_reader_finish(slot->reader, listing->warnings, error)))
            return false;
        g_clear_pointer(&slot->reader, bar_reader_free);
        if (!slot->symbol)
            warn_of_other_columns(pass, listing->bars, listing->warnings);
        listing->is_of_table = slot->symbol;
        listing->bars->clock = clock;
        listing->heading = table_name(pass->table, slot->table.columns[COLUMN_CLOSE]);
        listing->is_of_returns = pass->table->returns != RETURNS_NONE;
        memcpy(listing->currency, slot->currency, CURRENCY_SIZE);
        if (!pass->intake->take(pass->intake, g_steal_pointer(&listing), error))
            return false;
    }
    return true;
}

static int find_currency(const Table *table)
{
    for (guint i = 0; i < table->header->row->count && !table->series.symbols; i++)
        if (cell_key_matches(table->header->row->cells[i], CURRENCY_NAME))
            return (int)i;
    return NO_COLUMN;
}

bool many_read(const char *path, const MarketOptions *options, Intake *intake, GError **error)
{
    g_autoptr(Warnings) warnings = warnings_new();
    g_autoptr(Rows) rows = sheet_open(path, options, error);
    g_autoptr(Table) table = rows ? table_find(rows, options, warnings, error) : NULL;
    if (!table || !notation_settle(table, rows, options, warnings, error))
        return false;
    g_autoptr(GHashTable) times =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)times_free);
    g_autoptr(GHashTable) by_cell = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) slots = g_ptr_array_new_with_free_func(slot_free);
    Pass pass = {rows,  options, table,   intake,
                 slots, times,   by_cell, .currency = find_currency(table)};
    g_autoptr(BarReader) others = pass.others =
        bar_reader_new(table, rows, times_of(&pass, table->columns[ROLE_TIME]), options,
                       rows_path(rows), true, error);
    return others && read_rows(&pass, error) && deliver(&pass, path, warnings, error);
}
