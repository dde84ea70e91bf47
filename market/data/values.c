#include "market/data/values.h"

#include <string.h>

#include "base/message.h"
#include "market/adjust.h"
#include "market/cell.h"
#include "market/data/load.h"
#include "market/data/names.h"
#include "market/dating.h"
#include "market/files/csv.h"
#include "market/files/many.h"
#include "market/members/stored.h"
#include "market/snapshot.h"

#define DAYS_BEFORE 40 /* the first bar, which hold the value that was in force on it */

typedef enum {
    TRY_PLAINLY,
    TRY_WITH_FLAGS,
    TRY_AS_RATES, /* which finds a column of any name, in a file of any length */
    TRIES,
} Try;

static json_t *options_for(const char *spec, const Beside *beside, Try try, bool has_period)
{
    static const char *const KEYS[] = {"timezone", "date-order", "decimal", "duplicates",
                                       "encoding", "bad-bars",   "spikes",  "returns"};
    g_autoptr(json_t) options = json_object();
    for (gsize i = 0; i < (try == TRY_PLAINLY ? 1 : G_N_ELEMENTS(KEYS)); i++)
        json_object_set(options, KEYS[i], json_object_get(beside->options, KEYS[i]));
    if (try != TRY_PLAINLY && (json_says(beside->options, "splits", "all") ||
                               json_says(beside->options, "splits", "none")))
        json_object_set(options, "splits", json_object_get(beside->options, "splits"));
    gint64 from = MAX(day_number(beside->from) - DAYS_BEFORE, day_number(FIRST_TIME));
    if (has_period) {
        json_object_set_new(options, "from", json_string(BAR_TIME(from * NANOSECONDS_PER_DAY)));
        json_object_set(options, "to", json_object_get(beside->options, "to"));
    }
    return market_options_for(spec, options);
}

typedef struct {
    Intake intake;
    GPtrArray *listings;
} Basket;

static bool wants_all(Intake *intake G_GNUC_UNUSED, const char *symbol G_GNUC_UNUSED)
{
    return true;
}

static bool keep(Intake *intake, Listing *taken, GError **error G_GNUC_UNUSED)
{
    g_ptr_array_add(((Basket *)intake)->listings, taken);
    return true;
}

static bool read_file(GPtrArray *listings, const char *path, MarketOptions *options, Try try,
                      GError **error)
{
    options->returns = RETURNS_NONE;
    options->is_of_rates = try == TRY_AS_RATES;
    options->is_of_many = options->is_of_values = !options->is_of_rates;
    if (!market_prepare_file(path, options, error))
        return false;
    if (options->is_of_many)
        return many_read(path, options, &((Basket){{wants_all, keep}, listings}).intake, error);
    Listing *listing = listing_new(SHORT(listing_symbol_of_file(path)), path, NULL, NULL);
    g_ptr_array_add(listings, listing);
    return (listing->bars = csv_read(path, options, listing->warnings, error));
}

static bool read_other(GPtrArray *listings, const char *spec, MarketOptions *options,
                       GError **error)
{
    g_autoptr(json_t) record = market_kind(spec) == SPEC_NAME ? names_read(spec, NULL) : NULL;
    g_autoptr(Listing) listing = listing_new(SHORT(market_symbol(spec)), spec, NULL, NULL);
    set_json(&listing->settings, market_settings(spec));
    if ((listing->is_of_table = json_get_string(record, "rates_of")))
        set_text(&listing->symbol, json_get_string(record, "rates_of"));
    listing->bars = json_get_flag(record, "rates")
                        ? snapshot_load(json_get_string(record, "sha256"), error)
                    : record ? market_read_name(spec, options, listing->warnings, error)
                             : market_read(spec, options, listing->warnings, error);
    const Bars *bars = listing->bars;
    for (gsize i = 0; bars && bars->universe && i < universe_count(bars->universe); i++)
        g_ptr_array_add(listings, stored_take_out(bars, i, spec));
    if (bars && !bars->universe)
        g_ptr_array_add(listings, g_steal_pointer(&listing));
    return bars != NULL;
}

static GPtrArray *load_as(const char *spec, const Beside *beside, Try try, GError **error)
{
    SpecKind kind = market_kind(spec);
    g_autoptr(json_t) given = options_for(spec, beside, try, kind == SPEC_FEED);
    g_autoptr(MarketOptions) options = market_options_parse(given, error);
    g_autoptr(GPtrArray) listings = g_ptr_array_new_with_free_func(listing_free);
    if (!options)
        return NULL;
    options->manner = beside->manner;
    if (kind == SPEC_FILE ? !read_file(listings, spec, options, try, error)
                          : !read_other(listings, spec, options, error))
        return NULL;
    for (guint i = listings->len; i-- > 0;)
        if (((Listing *)listings->pdata[i])->bars->count == 0)
            g_ptr_array_remove_index(listings, i);
    FOR_EACH_POINTER (Listing, listing, listings) {
        if (kind == SPEC_FILE && !options->zone)
            dating_move_evenings(listing->bars, listing->name, listing->warnings);
        if (!dating_settle(listing->bars, options, listing->name, error) ||
            !adjust_prices(listing->bars, options, listing->name, listing->warnings, error))
            return NULL;
    }
    return listings->len > 0
               ? g_steal_pointer(&listings)
               : error_null(error, ERROR_INPUT,
                            "%s has no values for these bars\ngive those of the same period", spec);
}

/* The others are about trading it. */
static void pass_on(Warnings *warnings, const Warnings *own)
{
    static const char *const KINDS[] = {
        "assumed_dates", "assumed_date_order", "assumed_decimal", "bad_bars",      "duplicate_rows",
        "later_tables",  "stale_data",         "shifted_dates",   "mixed_offsets", NULL};
    FOR_EACH_ITEM (warning, own)
        if (g_strv_contains(KINDS, json_get_string(warning, "kind") ?: ""))
            json_array_append(warnings, warning);
}

GPtrArray *values_load_all(const char *spec, const Beside *beside, Warnings *warnings,
                           GError **error)
{
    g_autoptr(GError) cause = NULL;
    Try last = market_kind(spec) == SPEC_FILE ? TRIES - 1 : TRY_PLAINLY;
    for (Try try = 0; try <= last; try++) {
        GPtrArray *listings =
            load_as(spec, beside, try, try == MIN(last, TRY_WITH_FLAGS) ? &cause : NULL);
        if (listings) {
            pass_on(warnings, ((Listing *)listings->pdata[0])->warnings);
            return listings;
        }
    }
    g_propagate_error(error, g_steal_pointer(&cause));
    return NULL;
}

/* Mkt_RF names Mkt-RF, and EURUSD Yahoo's EURUSD=X. */
static bool is_called(const char *heading, const char *name)
{
    g_autofree char *bare =
        g_strndup(heading, strlen(heading) - (g_str_has_suffix(heading, "=X") ? 2 : 0));
    g_autofree char *key = cell_key(bare), *wanted = cell_key(name);
    return g_str_equal(key, wanted);
}

static void take_column(Bars *bars, guint column)
{
    gsize kept = 0;
    for (gsize row = 0; row < bars->count; row++)
        if (!isnan(bars->columns[column][row])) {
            bars->columns[COLUMN_CLOSE][row] = bars->columns[column][row];
            bars_copy_row(bars, row, kept++);
        }
    bars->count = kept ?: bars->count;
}

Listing *values_load(const char *spec, const char *name, const Beside *beside, Warnings *warnings,
                     GError **error)
{
    g_autoptr(GPtrArray) listings = values_load_all(spec, beside, warnings, error);
    if (!listings)
        return NULL;
    g_autoptr(GPtrArray) symbols = g_ptr_array_new();
    FOR_EACH_POINTER (Listing, listing, listings) {
        g_ptr_array_add(symbols, listing->symbol);
        if (listings->len > 1 && !is_called(listing->symbol, name))
            continue;
        for (guint i = STANDARD_COLUMNS; i < listing->bars->column_count; i++)
            if (is_called(listing->bars->names[i], name) && !flow_is_named(listing->bars->names[i]))
                take_column(listing->bars, i);
        return g_ptr_array_steal_index(listings, listing_index);
    }
    g_autofree char *list = cell_list(symbols);
    return error_null(error, ERROR_INPUT,
                      "%s has several series, and none is called %s: %s\n"
                      "use the name of one of them, or give a file with one series",
                      spec, name, list);
}

Bars *values_load_prices(const char *spec, const Beside *beside, Warnings *warnings, GError **error)
{
    bool may_retry = market_kind(spec) != SPEC_FEED;
    for (Try try = may_retry ? TRY_PLAINLY : TRY_WITH_FLAGS; try <= TRY_WITH_FLAGS; try++) {
        g_autoptr(json_t) options = options_for(spec, beside, try, true);
        g_autoptr(Warnings) own = warnings_new();
        Bars *bars = market_load_as(spec, options, beside->manner, false, own,
                                    try == TRY_WITH_FLAGS ? error : NULL);
        if (bars) {
            pass_on(warnings, own);
            return bars;
        }
    }
    return NULL;
}
