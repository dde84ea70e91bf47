#include "market/files/series.h"

#include <math.h>
#include <string.h>

#include "base/message.h"
#include "market/cell.h"
#include "market/files/profile.h"
#include "market/number.h"

#define FEWEST_TICKERS 10

#define OR_NAME_COLUMNS                                                                            \
    ", or if they are the prices of one instrument, name them with " SETTING("columns")

bool series_ask(const Rows *rows, guint line, const GPtrArray *symbols, const char *wanted,
                const char *more, GError **error)
{
    g_autofree char *list = cell_list(symbols);
    if (wanted)
        return error_set(error, ERROR_INPUT,
                         "%s has no rows for %s, but for: %s\n"
                         "check " SETTING("symbol") " against the file",
                         rows_path(rows), EXCERPT(wanted, 40), list);
    return error_set(error, ERROR_INPUT,
                     "%s:%u: " SEVERAL_SYMBOLS ": %s\n"
                     "choose one with " SETTING("symbol")
                         AT_TERMINAL(" (a portfolio takes all, with --universe)") "%s",
                     rows_path(rows), line, list, more);
}

static void narrow(Header *header, const Symbols *symbols, int chosen)
{
    for (int i = 0; i < (int)header->row->count; i++) {
        int owner = symbols->owners[i];
        row_set(header->row, i,
                owner == SHARED || owner == chosen ? symbols->fields->cells[i] : "");
    }
}

static bool choose_by_fields(Series *series, Header *header, Rows *rows, const Choices *choices,
                             const char *symbol, GError **error)
{
    g_autoptr(Symbols) symbols = symbols_of_fields(header);
    Roles roles = roles_find(header->row, choices);
    if (!symbols || roles.columns[ROLE_SYMBOL] != NO_COLUMN)
        return true;
    bool is_plain =
        symbols->names->len == 1 && (roles.prices_named == PRICE_COLUMNS || !header->below);
    if (symbol ? is_plain && !header->below && symbols_find(symbols, symbol) < 0
               : is_plain || choices->columns[COLUMN_CLOSE])
        return true;
    int chosen = symbol ? symbols_find(symbols, symbol) : symbols->names->len == 1 ? 0 : -1;
    series->is_question = chosen < 0;
    if (chosen < 0)
        return series_ask(rows, header->row->line, symbols->names, symbol, "", error);
    series->has_used_symbol = true;
    narrow(header, symbols, chosen);
    return true;
}

/* C, O and L are tickers too. */
static bool names_prices(const Row *header, const Roles *roles)
{
    int named = 0;
    for (int role = 0; role < PRICE_COLUMNS; role++) {
        const char *name = row_cell(header, roles->columns[role]);
        if (strlen(name) > 1 || g_ascii_islower(*name))
            named += role == COLUMN_CLOSE ? 2 : 1;
    }
    return named >= 2 || roles->prices_named == PRICE_COLUMNS;
}

/* The only series, an adjusted close, or the only one beside its own returns. Otherwise -1. */
static int survey(Series *series, const Symbols *symbols, const GPtrArray *sample)
{
    guint count = 0, swinging = 0;
    int steady = 0;
    for (int i = 0; i < (int)symbols->fields->count; i++) {
        if (symbols->owners[i] == SHARED)
            continue;
        Profile profile = profile_column(sample, i);
        series->lowest = fmin(series->lowest, profile.lowest);
        count += profile.numbers > 0;
        swinging += profile_swings(&profile);
        /* RF is no price, though it stays above 0. */
        if (!profile_swings(&profile))
            steady = profile.largest > 2 ? symbols->owners[i] : -1;
    }
    series->is_among_returns = swinging > 0 && 2 * swinging >= count;
    for (guint i = 0; i < symbols->names->len; i++)
        if (symbols->names->len == 1 ||
            cell_key_matches(symbols->names->pdata[i], "^adj(usted)?close$"))
            return (int)i;
    return swinging + 1 == symbols->names->len && swinging <= 2 ? steady : -1;
}

/* Of tables pasted side by side, only the chosen one's dates keep their name. */
static void narrow_to_column(Header *header, const Symbols *symbols, int chosen,
                             const GPtrArray *sample)
{
    narrow(header, symbols, chosen);
    int start = symbols->starts[chosen];
    bool is_past = false;
    for (int i = 0; i < (int)header->row->count && symbols->names->len > 1; i++) {
        Profile profile = profile_column(sample, i);
        bool is_shared = symbols->owners[i] == SHARED;
        if (is_shared && !is_past && i == start && profile_contents(&profile) >= HOLDS_SERIALS)
            row_set(header->row, i, "Date");
        else if (is_shared &&
                 (i < start || (is_past && role_is_time_name(header->row->cells[start]))))
            row_set(header->row, i, "");
        is_past |= symbols->owners[i] == chosen;
    }
}

static bool check_encoding(const Header *header, const Rows *rows, GError **error)
{
    guint foreign = 0;
    for (guint i = 0; i < header->row->count; i++)
        foreign += !g_utf8_validate(header->row->cells[i], -1, NULL);
    return foreign < 3 || 2 * foreign < header->row->count ||
           error_set(
               error, ERROR_INPUT,
               "%s:%u: the header is not in UTF-8, and the file does not say what it is in\n"
               "name it with " SETTING("encoding") ": GBK or BIG5 for Chinese, CP932 for "
                                                   "Japanese, CP949 for Korean, CP1251 for Russian",
               rows_path(rows), header->row->line);
}

/* Among many tickers there are O, H, L, C, OPEN and LOW, whose numbers are no bars. */
static bool are_tickers(const Row *header, const Roles *roles, const GPtrArray *sample)
{
    const char *close = row_cell(header, roles->columns[COLUMN_CLOSE]);
    bool are_few = header->count < FEWEST_TICKERS;
    if (strlen(close) > (are_few ? 1 : 4) || close[strspn(close, G_CSET_A_2_Z)])
        return false;
    for (int role = 0; role < COLUMN_CLOSE && are_few; role++) {
        const char *name = row_cell(header, roles->columns[role]);
        if (name[strspn(name, G_CSET_A_2_Z)] || (*name && role == COLUMN_HIGH))
            return false;
    }
    guint bars = 0;
    FOR_EACH_POINTER (const Row, row, sample) {
        double price[PRICE_COLUMNS];
        bool is_bar = true;
        for (int role = 0; role < PRICE_COLUMNS; role++)
            is_bar &= number_parse_either(row_cell(row, roles->columns[role]), &price[role]);
        bars += is_bar && price[COLUMN_HIGH] >= fmax(price[COLUMN_OPEN], price[COLUMN_CLOSE]) &&
                price[COLUMN_LOW] <= fmin(price[COLUMN_OPEN], price[COLUMN_CLOSE]) &&
                price[COLUMN_HIGH] < 1.2 * price[COLUMN_LOW];
    }
    return 2 * bars < sample->len;
}

/* The one whose closes tell most about the notation. */
static int find_model(const Symbols *symbols, const GPtrArray *sample)
{
    int model = 0;
    guint most = 0;
    for (int i = 0; i < (int)symbols->fields->count && most < 2 * sample->len; i++) {
        int owner = symbols->owners[i];
        if (owner == SHARED || symbols->starts[owner] > 0 ||
            !role_has_name(COLUMN_CLOSE, symbols->fields->cells[i]))
            continue;
        Profile profile = profile_column(sample, i);
        guint score = profile.numbers + (profile.fractions > 0 ? sample->len : 0);
        model = score > most ? owner : model;
        most = MAX(most, score);
    }
    return model;
}

/* Leaves `series->symbols` NULL for a long table, and for one instrument's. */
static void choose_all(Series *series, Header *header, Rows *rows, const Choices *choices,
                       bool is_of_values)
{
    Roles roles = roles_find(header->row, choices);
    series->is_long = roles.columns[ROLE_SYMBOL] != NO_COLUMN;
    if (series->is_long || header->is_assumed)
        return;
    series->names = row_copy(header->row);
    g_autoptr(GPtrArray) sample = profile_take_sample(header, rows, NULL);
    g_autoptr(Symbols) fields = symbols_of_fields(header);
    if (fields && (fields->names->len > 1 || header->below)) {
        narrow(header, fields, find_model(fields, sample));
        series->symbols = g_steal_pointer(&fields);
        return;
    }
    int likely =
        choices->columns[ROLE_SYMBOL] ? NO_COLUMN : symbols_find_likely_column(header->row);
    Profile codes = profile_column(sample, likely);
    series->is_long = codes.fractions == 0 && codes.numbers + codes.words > 0;
    if (series->is_long || fields || choices->columns[COLUMN_CLOSE] ||
        (names_prices(header->row, &roles) && !are_tickers(header->row, &roles, sample)))
        return;
    g_autoptr(Symbols) symbols = symbols_of_columns(header, sample);
    guint count = symbols->names->len;
    if (count == 0 || (survey(series, symbols, sample) >= 0 && (count == 1 || !is_of_values)))
        return;
    int model = find_model(symbols, sample);
    series->name = g_strdup(symbols->names->pdata[model]);
    narrow_to_column(header, symbols, model, sample);
    series->symbols = g_steal_pointer(&symbols);
}

bool series_choose(Series *series, Header *header, Rows *rows, const Choices *choices,
                   const MarketOptions *options, GError **error)
{
    const char *symbol = options->symbol;
    if (options->is_of_many)
        choose_all(series, header, rows, choices, options->is_of_values);
    if (series->symbols)
        return true;
    if (!choose_by_fields(series, header, rows, choices, symbol, error))
        return false;
    Roles roles = roles_find(header->row, choices);
    bool is_long = series->is_long || roles.columns[ROLE_SYMBOL] != NO_COLUMN ||
                   (symbol && symbols_find_likely_column(header->row) != NO_COLUMN);
    symbol = series->has_used_symbol || is_long ? NULL : symbol;
    bool is_named = names_prices(header->row, &roles);
    if (choices->columns[COLUMN_CLOSE] || (is_named && !symbol))
        return true;

    g_autoptr(GPtrArray) sample = profile_take_sample(header, rows, NULL);
    g_autoptr(Symbols) symbols = symbols_of_columns(header, sample);
    int chosen = symbol ? symbols_find(symbols, symbol) : -1;
    if (symbols->names->len == 0 || (is_named && chosen < 0))
        return true;
    int only = survey(series, symbols, sample);
    chosen = symbol ? chosen : only;
    if (chosen < 0 && is_long)
        return true;
    series->is_question = chosen < 0;
    if (chosen < 0)
        return check_encoding(header, rows, error) &&
               series_ask(rows, header->row->line, symbols->names, symbol,
                          series->is_among_returns ? "" : OR_NAME_COLUMNS, error);
    series->has_used_symbol |= symbol != NULL;
    series->name = g_strdup(symbols->names->pdata[chosen]);
    narrow_to_column(header, symbols, chosen, sample);
    return true;
}
