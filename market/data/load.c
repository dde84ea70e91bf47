#include "market/data/load.h"

#include <string.h>

#include "base/message.h"
#include "base/settings.h"
#include "market/adjust.h"
#include "market/cell.h"
#include "market/containers/container.h"
#include "market/data/fetched.h"
#include "market/data/growing.h"
#include "market/data/names.h"
#include "market/data/samples.h"
#include "market/dating.h"
#include "market/exchange.h"
#include "market/files/csv.h"
#include "market/home.h"
#include "market/members/stored.h"
#include "market/quality.h"
#include "market/snapshot.h"
#include "market/spikes.h"
#include "market/splits.h"

#define WITHOUT_ZONE                                                                               \
    "was added before rbi kept time zones, so its times are taken for UTC\nfor the market's own "  \
    "clock, add its file again"

typedef Bars *Loader(const char *spec, MarketOptions *options, Warnings *warnings, GError **error);

static Bars *load_sample(const char *spec, MarketOptions *options G_GNUC_UNUSED,
                         Warnings *warnings G_GNUC_UNUSED, GError **error)
{
    return sample_load(spec, error);
}

static Bars *load_feed(const char *spec, MarketOptions *options, Warnings *warnings, GError **error)
{
    return fetched_bars(spec, options, fetched_mode(options->manner), warnings, error);
}

Bars *market_read_name(const char *name, MarketOptions *options, Warnings *warnings, GError **error)
{
    g_autoptr(json_t) record = names_read(name, error);
    if (!record)
        return NULL;
    if (json_get_flag(record, "rates"))
        return error_null(error, ERROR_INPUT,
                          "%s holds rates, not prices\ngive it to " SETTING(
                              "funding") " or " SETTING("cash-rate"),
                          name);
    json_array_extend(warnings, json_object_get(record, "warnings"));
    if (options->prices == PRICES_DEFAULT && json_get_flag(record, "adjusted"))
        options->prices = PRICES_ADJUSTED;
    if (options->prices == PRICES_DEFAULT && json_get_flag(record, "raw"))
        options->prices = PRICES_RAW;
    g_autoptr(Bars) bars = snapshot_load(json_get_string(record, "sha256"), error);
    /* The first release moved times to UTC, and did not note whether it had. */
    bool is_in_doubt = bars && dating_lacks_zone(bars) && !json_get_flag(record, "as_written");
    if (is_in_doubt && options->zone && options->zone != ZONE_UTC)
        return error_null(error, ERROR_INPUT, "%s " WITHOUT_ZONE, name);
    if (is_in_doubt && !options->zone && !options->as_first_release)
        warnings_add(warnings, "unknown_zone", "%s " WITHOUT_ZONE, name);
    return g_steal_pointer(&bars);
}

static Bars *load_name(const char *name, MarketOptions *options, Warnings *warnings, GError **error)
{
    g_autoptr(Bars) bars = market_read_name(name, options, warnings, error);
    if (!bars || !bars->universe)
        return stored_drop_zeros(g_steal_pointer(&bars));
    g_autoptr(GPtrArray) symbols = g_ptr_array_new();
    FOR_EACH_POINTER (const Member, member, bars->universe->members) {
        g_ptr_array_add(symbols, member->symbol);
        if (!options->symbol || g_ascii_strcasecmp(member->symbol, options->symbol) != 0)
            continue;
        g_autoptr(Listing) listing = stored_take_out(bars, member_index, name);
        json_array_extend(warnings, listing->warnings);
        return stored_drop_zeros(g_steal_pointer(&listing->bars));
    }
    g_autofree char *list = cell_list(symbols);
    return error_null(error, ERROR_INPUT,
                      "%s is a universe: %s\ngive it to " SETTING("universe")
                          AT_TERMINAL(", or choose one with --symbol"),
                      name, list);
}

Bars *market_read_file(const char *path, bool may_be_rates, MarketOptions *options,
                       Warnings *warnings, GError **error)
{
    Bars *bars = may_be_rates ? csv_read_either(path, options, warnings, error)
                              : csv_read(path, options, warnings, error);
    if (bars && !options->is_of_rates && !options->as_first_release && !options->zone)
        dating_move_evenings(bars, path, warnings);
    return bars;
}

bool market_prepare_file(const char *path, MarketOptions *options, GError **error)
{
    if (options->manner.is_followed && container_is_stream(path))
        return error_set(error, ERROR_INPUT,
                         "a schedule cannot read standard input or a pipe again\n"
                         "give " SETTING("data") " a file that grows, or a provider");
    if (options->manner.ends_lines)
        options->file_size = growing_whole_size(path, options->manner.ends_lines);
    bool has_slash = strchr(path, '/'), has_colon = strchr(path, ':');
    if ((has_slash && !has_colon) || g_file_test(path, G_FILE_TEST_EXISTS) ||
        container_is_stream(path))
        return true;
    g_autofree char *examples = feed_list_examples();
    if (has_colon)
        return error_set(error, ERROR_INPUT,
                         "\"%s\" names no file and no provider\ngive a price file, or a provider's "
                         "symbol like %s",
                         EXCERPT(path, 200), examples);
    return error_set(error, ERROR_INPUT,
                     "there is no file or saved data \"%s\"\ncheck the path, or see the names with "
                     "rbi data list",
                     EXCERPT(path, 200));
}

static Bars *load_file(const char *path, MarketOptions *options, Warnings *warnings, GError **error)
{
    return market_prepare_file(path, options, error)
               ? market_read_file(path, false, options, warnings, error)
               : NULL;
}

static Bars *refuse_file(const char *spec, MarketOptions *options G_GNUC_UNUSED,
                         Warnings *warnings G_GNUC_UNUSED, GError **error)
{
    g_autofree char *examples = feed_list_examples();
    return error_null(error, ERROR_INPUT,
                      "the account has no data named \"%s\"\n"
                      "upload it under a name, or give " DEFAULT_DATA
                      " or a provider's symbol like %s",
                      EXCERPT(spec, 200), examples);
}

SpecKind market_kind(const char *spec)
{
    if (g_str_has_prefix(spec, SAMPLE_PREFIX))
        return SPEC_SAMPLE;
    if (feed_find_provider(spec))
        return SPEC_FEED;
    return names_has(spec) ? SPEC_NAME : market_may_read_files() ? SPEC_FILE : SPEC_UNKNOWN;
}

char *market_symbol(const char *spec)
{
    SpecKind kind = market_kind(spec);
    if (kind != SPEC_SAMPLE && kind != SPEC_FEED)
        return kind == SPEC_NAME ? g_strdup(spec) : listing_symbol_of_file(spec);
    const char *symbol = strchr(spec, ':') + 1;
    return g_ascii_strup(symbol, (gssize)strcspn(symbol, ":"));
}

Bars *market_read(const char *spec, MarketOptions *options, Warnings *warnings, GError **error)
{
    static Loader *const LOADERS[] = {
        [SPEC_SAMPLE] = load_sample, [SPEC_FEED] = load_feed,      [SPEC_NAME] = load_name,
        [SPEC_FILE] = load_file,     [SPEC_UNKNOWN] = refuse_file,
    };
    return LOADERS[market_kind(spec)](spec, options, warnings, error);
}

static gsize find_bound(const Bars *bars, gint64 bound, bool is_utc)
{
    if (!is_utc)
        return bars_find_local(bars, bound);
    return bars_find(bars,
                     bound + (bars->clock.is_dated ? zone_offset(bars->clock.zone, bound) : 0));
}

bool market_finish(Bars *bars, const char *spec, const MarketOptions *options, bool may_be_short,
                   Warnings *warnings, GError **error)
{
    const Exchange *exchange = options->calendar ? exchange_named(options->calendar, error) : NULL;
    if ((options->calendar && !exchange) || !fetched_check_tradable(spec, options, error) ||
        !dating_settle(bars, options, spec, error))
        return false;
    g_strlcpy(bars->clock.calendar, exchange ? exchange->name : "", CALENDAR_NAME_SIZE);
    gint64 first = bars->count ? bars->time[0] : G_MAXINT64;
    gint64 last = bars->count ? bars->time[bars->count - 1] : G_MININT64;
    bars_keep(bars, find_bound(bars, options->from, options->from_is_utc),
              find_bound(bars, options->until, options->until_is_utc));
    const Provider *provider = feed_find_provider(spec);
    /* Rates and statistics may be negative, and may jump. */
    if (provider && !provider->market && !options->manner.is_for_backtest)
        return may_be_short ||
               market_options_check_count(options, spec, bars->count, first, last, error);
    if (!quality_check_bars(bars, spec, options->drops_bad_bars, warnings, error) ||
        !spikes_treat(bars, options, spec, warnings, error))
        return false;
    if (may_be_short && bars->count < 2)
        return true;
    MarketOptions of_jumps = *options;
    if (!options->splits && (warnings_has(warnings, "compounded_returns") ||
                             (provider && provider->holds != HOLDS_PRICES)))
        of_jumps.splits = "none";
    if (!market_options_check_count(options, spec, bars->count, first, last, error) ||
        !adjust_prices(bars, options, spec, warnings, error) ||
        !splits_treat(bars, &of_jumps, spec, warnings, error))
        return false;
    quality_warn(bars, spec, warnings);
    return true;
}

json_t *market_options_for(const char *spec, const json_t *options)
{
    g_autoptr(json_t) record = market_kind(spec) == SPEC_NAME ? names_read(spec, NULL) : NULL;
    json_t *all = json_deep_copy(options) ?: json_object();
    json_object_update_missing(all, json_object_get(record, "choices"));
    return all;
}

Bars *market_load_as(const char *spec, const json_t *options, Manner manner, bool as_first_release,
                     Warnings *warnings, GError **error)
{
    g_autoptr(json_t) all = market_options_for(spec, options);
    g_autoptr(MarketOptions) parsed = market_options_parse(all, error);
    if (!parsed)
        return NULL;
    parsed->manner = manner;
    parsed->as_first_release = as_first_release;
    g_autoptr(Bars) bars = market_read(spec, parsed, warnings, error);
    return bars && market_finish(bars, spec, parsed, false, warnings, error)
               ? g_steal_pointer(&bars)
               : NULL;
}

Bars *market_load(const char *spec, const json_t *options, Warnings *warnings, GError **error)
{
    return market_load_as(spec, options, (Manner){.is_for_backtest = true}, false, warnings, error);
}

Bars *market_inspect(const char *spec, const json_t *options, Warnings *warnings, GError **error)
{
    return market_load_as(spec, options, (Manner){0}, false, warnings, error);
}

json_t *market_settings(const char *spec)
{
    SpecKind kind = market_kind(spec);
    if (kind == SPEC_FEED)
        return fetched_settings(spec);
    g_autoptr(json_t) record = kind == SPEC_NAME ? names_read(spec, NULL) : NULL;
    return json_incref(json_object_get(record, "settings")) ?: json_object();
}

char *market_absolute_spec(const char *spec)
{
    if (market_kind(spec) != SPEC_FILE || g_path_is_absolute(spec) ||
        !g_file_test(spec, G_FILE_TEST_EXISTS))
        return g_strdup(spec);
    /* Links stay, since one such as latest.csv may point elsewhere by the next rerun. For the same
     * reason, ".." cannot be resolved from the text alone. */
    g_autofree char *folder = g_get_current_dir();
    return strstr(spec, "..") ? g_build_filename(folder, spec, NULL)
                              : g_canonicalize_filename(spec, folder);
}

void market_make_absolute(json_t *settings)
{
    for (const Setting *setting = SETTINGS; setting->name; setting++) {
        const char *spec = json_get_string(settings, setting->name);
        bool is_spec = setting->kind == SETTING_RATES || setting->kind == SETTING_NUMBER_OR_RATES;
        g_autofree char *absolute = spec && is_spec ? market_absolute_spec(spec) : NULL;
        if (absolute && g_utf8_validate(absolute, -1, NULL))
            json_object_set_new(settings, setting->name, json_string(absolute));
    }
}

Bars *market_fetch(const char *spec, const json_t *options, bool refresh, Warnings *warnings,
                   GError **error)
{
    FetchMode mode = refresh ? FETCH_AFRESH : FETCH_OR_FAIL;
    g_autoptr(MarketOptions) parsed = market_options_parse(options, error);
    g_autoptr(Bars) bars = parsed ? fetched_bars(spec, parsed, mode, warnings, error) : NULL;
    return bars && market_finish(bars, spec, parsed, false, warnings, error)
               ? g_steal_pointer(&bars)
               : NULL;
}

bool market_update(const char *spec, const json_t *options, bool refresh, Warnings *warnings,
                   GError **error)
{
    g_autoptr(MarketOptions) parsed = market_options_parse(options, error);
    g_autoptr(Feed) feed = parsed ? feed_parse(spec, error) : NULL;
    g_autoptr(GPtrArray) listings =
        feed ? fetched_listings(feed, parsed, refresh ? FETCH_AFRESH : FETCH_OR_FAIL, warnings,
                                error)
             : NULL;
    return listings != NULL;
}
