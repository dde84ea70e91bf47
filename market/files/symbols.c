#include "market/files/symbols.h"

#include <string.h>

#include "market/adjust.h"
#include "market/cell.h"
#include "market/files/profile.h"

#define MOST_LISTED 100000

#define FIELD                                                                                      \
    "(?<field>adj(usted)?[ ._]?close|open|high|low|close|volume|adjusted|dividends|stock splits)"
#define SYMBOL "(?<symbol>[^('].*?)"
#define BETWEEN "[ ._,(')-]+"
#define FIELD_AND_SYMBOL "^[(']*(" FIELD BETWEEN SYMBOL "|" SYMBOL BETWEEN FIELD ")[')]*$"

/* Patterns of keys. */
#define NO_SYMBOL "^(adj|adjusted|unadjusted|prev|previous|price)$"
#define LIKELY_SYMBOL                                                                              \
    "^((stock|company|security|asset|coin|fund|index|ts|scheme)?(name|code|symbol|ticker)|stock|"  \
    "company|asset|coin|tic|ric|isin|permno|secid|(股票|证券|證券)?(代码|代號)|종목코드)$"
#define NO_PRICE                                                                                   \
    "volume|dividend|split|marketcap|^(vol|year|quarter|month|week|weekday|dayofweek|unnamed\\d+)" \
    "$"

static Symbols *symbols_new(const Row *header)
{
    Symbols *symbols = g_new(Symbols, 1);
    *symbols = (Symbols){g_ptr_array_new_with_free_func(g_free),
                         g_new(int, header->count),
                         g_new0(int, header->count),
                         row_copy(header),
                         g_new(int, header->count),
                         g_new(int, header->count),
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    for (guint i = 0; i < header->count; i++)
        symbols->owners[i] = symbols->lasts[i] = symbols->befores[i] = SHARED;
    return symbols;
}

void symbols_free(Symbols *symbols)
{
    g_ptr_array_unref(symbols->names);
    g_free(symbols->owners);
    g_free(symbols->starts);
    row_free(symbols->fields);
    g_free(symbols->lasts);
    g_free(symbols->befores);
    g_hash_table_unref(symbols->places);
    g_free(symbols);
}

int symbols_find(const Symbols *symbols, const char *symbol)
{
    g_autofree char *key = g_ascii_strup(symbol, -1);
    return GPOINTER_TO_INT(g_hash_table_lookup(symbols->places, key)) - 1;
}

static void assign(Symbols *symbols, int column, const char *symbol, const char *field)
{
    g_autofree char *name = cell_text(symbol);
    if (symbols_find(symbols, name) < 0) {
        g_ptr_array_add(symbols->names, g_strdup(name));
        g_hash_table_insert(symbols->places, g_ascii_strup(name, -1),
                            GUINT_TO_POINTER(symbols->names->len));
    }
    int owner = symbols_find(symbols, name);
    if (symbols->owners[column] == SHARED) {
        symbols->befores[column] = symbols->lasts[owner];
        symbols->lasts[owner] = column;
        symbols->owners[column] = owner;
    }
    row_set(symbols->fields, column, field);
}

static bool is_close(const char *field)
{
    g_autofree char *key = cell_key(field);
    return role_has_name(COLUMN_CLOSE, field) || adjust_is_adjusted_close(key);
}

static guint count_with_closes(const Symbols *symbols)
{
    g_autoptr(GHashTable) owners = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < symbols->fields->count; i++)
        if (symbols->owners[i] != SHARED && is_close(symbols->fields->cells[i]))
            g_hash_table_add(owners, symbols->names->pdata[symbols->owners[i]]);
    return g_hash_table_size(owners);
}

/* A spreadsheet merges equal cells of the upper row, and so leaves all but the first blank. */
static Symbols *from_two_rows(const Row *fields, const Row *names)
{
    if (!names)
        return NULL;
    g_autoptr(Symbols) symbols = symbols_new(fields);
    bool is_labelled = header_labels_symbols(names), is_below = names->line > fields->line;
    guint times = 0;
    for (guint i = 0; i < fields->count; i++)
        times += role_is_time_name(fields->cells[i]);
    const char *field = "", *name = "";
    for (int i = is_labelled; i < (int)fields->count; i++) {
        field = fields->cells[i][0] || !is_below ? fields->cells[i] : field;
        name = *row_cell(names, i) || is_below ? row_cell(names, i) : name;
        if (*name && *field && (times > 1 || !role_is_time_name(field)))
            assign(symbols, i, name, field);
    }
    if (is_labelled && !role_is_time_name(fields->cells[0]))
        row_set(symbols->fields, 0, ""); /* yfinance has Price over its dates */
    return count_with_closes(symbols) > (is_labelled && is_below ? 0 : 1)
               ? g_steal_pointer(&symbols)
               : NULL;
}

/* Only a name that goes with a close is a symbol, which keeps Open Interest out. */
static Symbols *from_names(const Row *header)
{
    g_autoptr(GRegex) pattern =
        g_regex_new(FIELD_AND_SYMBOL, G_REGEX_CASELESS | G_REGEX_DUPNAMES, 0, NULL);
    g_autoptr(Symbols) symbols = symbols_new(header);
    for (int pass = 0; pass < 2; pass++)
        for (int i = 0; i < (int)header->count; i++) {
            g_autofree char *name = cell_text(header->cells[i]);
            g_autoptr(GMatchInfo) match = NULL;
            if (role_has_name(COLUMN_CLOSE, name))
                return NULL;
            if (!g_regex_match(pattern, name, 0, &match))
                continue;
            g_autofree char *field = g_match_info_fetch_named(match, "field");
            g_autofree char *symbol = g_match_info_fetch_named(match, "symbol");
            if (pass == 0 ? is_close(field) && !cell_key_matches(symbol, NO_SYMBOL)
                          : symbols_find(symbols, symbol) >= 0)
                assign(symbols, i, symbol, field);
        }
    return symbols->names->len > 0 ? g_steal_pointer(&symbols) : NULL;
}

Symbols *symbols_of_fields(const Header *header)
{
    return from_two_rows(header->row, header->below)
               ?: from_two_rows(header->row, header->above) ?: from_names(header->row);
}

static bool holds_times(const char *name, bool leads, const Profile *profile)
{
    Contents contents = profile_contents(profile);
    if (contents == HOLDS_SERIALS || contents == HOLDS_EPOCHS)
        return leads || role_is_time_name(name) || cell_key_matches(name, "time|date");
    return contents != HOLDS_OTHER || cell_key_matches(name, "^(time|hour)$");
}

static bool may_name_prices(const char *name, const Profile *profile)
{
    bool are_codes = profile->numbers > 0 && profile->fractions == 0;
    return !cell_key_matches(name, NO_PRICE) && !g_str_equal(name, "v") &&
           !(are_codes && cell_key_matches(name, LIKELY_SYMBOL)) &&
           !role_has_name(ROLE_SYMBOL, name);
}

/* TIME, VOL and YEAR are funds, and no time, volume or year has such numbers. */
static bool is_ticker(const char *name, const Profile *profile)
{
    return strlen(name) <= 4 && !name[strspn(name, G_CSET_A_2_Z)] && profile->dates == 0 &&
           2 * profile->fractions > profile->numbers && profile->smallest >= 1 &&
           profile->largest < 1e4;
}

Symbols *symbols_of_columns(const Header *header, const GPtrArray *sample)
{
    const Row *names = header->row;
    Symbols *symbols = symbols_new(names);
    int part = 0;
    bool follows_series = false;
    for (int i = 0; i < (int)names->count; i++) {
        const char *name = names->cells[i];
        Profile profile = profile_column(sample, i);
        bool leads = i == 0 && !(names->count == 2 && role_is_time_name(names->cells[1]));
        bool counts_rows = leads && profile.fractions == 0;
        /* One that is blank so far may be of an instrument that was listed later. */
        bool has_numbers =
            profile.numbers > profile.words || (profile.words <= 1 && sample->len == SAMPLE_ROWS);
        bool is_sure = !leads && is_ticker(name, &profile);
        if (!is_sure && holds_times(name, leads, &profile)) {
            bool starts_part = follows_series && profile_contents(&profile) >= HOLDS_SERIALS;
            part = starts_part ? i : part;
            follows_series = false;
        } else if (*name && has_numbers && !counts_rows &&
                   (is_sure || may_name_prices(name, &profile))) {
            assign(symbols, i, name, STANDARD_NAMES[COLUMN_CLOSE]);
            symbols->starts[symbols->owners[i]] = part;
            follows_series = true;
        }
    }
    return symbols;
}

int symbols_find_likely_column(const Row *header)
{
    for (guint i = 0; i < header->count; i++)
        if (cell_key_matches(header->cells[i], LIKELY_SYMBOL))
            return (int)i;
    return NO_COLUMN;
}

GPtrArray *symbols_in_column(const Header *header, Rows *rows, int column)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_add(seen, header->row->cells[column]);
    for (const Row *row = header_next_row(header, rows); row && names->len < MOST_LISTED;
         row = rows_next(rows))
        if (*row_cell(row, column) && !g_hash_table_contains(seen, row->cells[column])) {
            g_ptr_array_add(names, g_strndup(row->cells[column], 200));
            g_hash_table_add(seen, names->pdata[names->len - 1]);
        }
    return names;
}
