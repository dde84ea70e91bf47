#include "pipeline/fit/search.h"

#include <string.h>

#include "base/amount.h"
#include "base/message.h"
#include "market/bar_size.h"
#include "market/data/load.h"
#include "market/data/samples.h"
#include "market/symbol.h"
#include "pipeline/fit/lookup.h"
#include "pipeline/fit/supply.h"

#define MOST_SINGLES 20
#define MOST_HELD 500

/* A whole history of minutes would take hours to fetch. */
#define INTRADAY_BARS 100000
#define WARMUP_BARS 5000

typedef struct {
    const Needs *needs;
    const json_t *given; /* the user's request */
    Lookup lookup;
    json_t *request, *stand_ins;
    GPtrArray *missing;
    GString *symbols; /* as their data has them */
    bool has_member;  /* of a stored universe, whose others are not wanted */
} Search;

static json_t *group(json_t *request, const char *key, json_t *empty)
{
    g_autoptr(json_t) owned = empty;
    if (!json_object_get(request, key))
        json_object_set(request, key, owned);
    return json_object_get(request, key);
}

static void add_option(const Search *search, const char *key, const char *value)
{
    json_object_set_new(group(search->request, "data_options", json_object()), key,
                        json_string(value));
}

static void choose_dates(Search *search, json_t *options)
{
    FOR_EACH_MEMBER (key, date, search->needs->dates)
        if (json_string_length(date) > 0)
            json_object_set(options, key, date);
    gint64 size = search->lookup.size, from;
    const char *start = json_get_string(json_object_get(search->needs->form, "period"), "from");
    bool has_start = start && market_parse_span(start, &from, &(gint64){0}, &(bool){0});
    search->lookup.first_year = has_start ? (int)g_ascii_strtoll(start, NULL, 10) : 0;
    if (size > 0 && size < NANOSECONDS_PER_HOUR && !json_object_get(options, "from")) {
        from =
            has_start ? from - WARMUP_BARS * size : g_get_real_time() * 1000 - INTRADAY_BARS * size;
        json_object_set_new(options, "from", json_string(BAR_TIME(day_number(from) * SIZE_OF_DAY)));
    }
    json_object_update(options, json_object_get(search->given, "data_options"));
}

static void take_traded(Search *search, const char *symbol, const Hit *hit)
{
    bool is_portfolio = needs_is_portfolio(search->needs);
    json_t *specs = group(search->request, is_portfolio ? "universe" : "data", json_array());
    g_autofree char *own = g_strdup(hit->member) ?: market_symbol(hit->spec);
    bool is_renamed = is_portfolio && !hit->member && !hit->is_universe &&
                      !g_str_equal(own, symbol) && symbol_is_ticker(symbol) && !strchr(symbol, '=');
    g_autoptr(json_t) spec =
        is_renamed ? json_sprintf("%s=%s", symbol, hit->spec) : json_string(hit->spec);
    if (!json_array_has(specs, spec))
        json_array_append(specs, spec);
    g_string_append_printf(search->symbols, "%s%s", search->symbols->len ? "," : "", own);
    search->has_member |= hit->member != NULL;
    if (hit->stand_in)
        json_object_set_new(search->stand_ins, symbol,
                            json_sprintf("%s, %s", hit->spec, hit->stand_in));
    for (const char *const *key = (const char *[]){"from", "to", NULL}; *key; key++)
        if (json_get_string(search->lookup.options, *key) &&
            (hit->is_fetched || json_object_get(search->needs->dates, *key)))
            add_option(search, *key, json_get_string(search->lookup.options, *key));
}

static bool is_given(const Search *search, const char *setting)
{
    return json_object_get(json_object_get(search->given, "settings"), setting);
}

static void find_traded(Search *search)
{
    const Needs *needs = search->needs;
    search->lookup.takes_universe = needs_is_portfolio(needs);
    search->lookup.takes_member = needs_is_portfolio(needs) || needs->traded->len == 1;
    FOR_EACH_POINTER (json_t, instrument, needs->traded) {
        const char *symbol = instrument_symbol(instrument),
                   *market = json_get_string(instrument, "market");
        g_auto(Hit) hit = lookup_symbol(&search->lookup, symbol, market, USE_TRADED);
        if (!hit.spec) {
            g_ptr_array_add(search->missing, instrument);
            continue;
        }
        take_traded(search, symbol, &hit);
    }
    if (search->has_member)
        add_option(search, "symbol", search->symbols->str);
}

static json_t *name_series(Lookup *lookup, const json_t *instrument)
{
    const char *symbol = instrument_symbol(instrument);
    lookup->takes_universe = false;
    lookup->takes_member = true;
    g_auto(Hit) hit =
        lookup_symbol(lookup, symbol, json_get_string(instrument, "market"), USE_READ);
    return hit.spec
               ? json_sprintf("%s=%s", SHORT(supply_name_series(hit.member ?: symbol)), hit.spec)
               : NULL;
}

static bool is_traded_too(const Needs *needs, const json_t *instrument)
{
    FOR_EACH_POINTER (const json_t, traded, needs->traded)
        if (g_str_equal(instrument_symbol(traded), instrument_symbol(instrument)))
            return true;
    return false;
}

/* What is not found is for supply_check() to name. With series of the user's own, it looks only for
 * as many as those leave open. */
static void find_read(Search *search)
{
    const Needs *needs = search->needs;
    const json_t *given = json_object_get(search->given, "with");
    FOR_EACH_POINTER (const json_t, instrument, needs->read) {
        bool is_supplied = json_array_size(given) >= needs->read->len;
        FOR_EACH_ITEM (item, given) {
            const char *text = json_string_value(item) ?: "";
            is_supplied |= symbols_match(instrument_symbol(instrument),
                                         SHORT(g_strndup(text, strcspn(text, "="))));
        }
        json_t *series = is_supplied || is_traded_too(needs, instrument)
                             ? NULL
                             : name_series(&search->lookup, instrument);
        if (series)
            json_array_append_new(group(search->request, "with", json_array()), series);
    }
    const char *rate = json_get_string(json_object_get(needs->form, "costs"), "cash_rate");
    if (!rate || amount_parse(rate, &(Amount){0}) || is_given(search, "cash_rate"))
        return;
    search->lookup.takes_member = false;
    g_auto(Hit) hit = lookup_symbol(&search->lookup, rate, NULL, USE_READ);
    if (hit.spec)
        json_object_set_new(group(search->request, "settings", json_object()), "cash_rate",
                            json_string(hit.spec));
}

static bool refuse_missing(const Search *search, GError **error)
{
    const Needs *needs = search->needs;
    g_autoptr(GString) reasons = g_string_new(NULL);
    FOR_EACH_MEMBER (reason, unused, search->lookup.reasons)
        if (reasons->len < 600)
            g_string_append_printf(reasons, "%s%s", reasons->len ? "; " : ": ", reason);
    bool is_portfolio = needs_is_portfolio(needs),
         lacks_all = search->missing->len == needs->traded->len;
    g_autofree char *all = instruments_list(needs->traded),
                    *missing = instruments_list(search->missing);
    g_autofree char *size = search->lookup.size
                                ? g_strdup_printf(", in %s bars or shorter",
                                                  SHORT(bar_size_describe(search->lookup.size)))
                                : g_strdup("");
    return error_set(
        error, search->lookup.outage ? ERROR_UNAVAILABLE : ERROR_INPUT,
        "the %s %s %s, and no saved data or provider gave %s%s%s\ngive %s prices%s: " PASS("%s")
            TO_GO_ON,
        is_portfolio ? "strategy" : needs->who, is_portfolio ? "is a portfolio of" : "trades", all,
        lacks_all ? "those prices" : "the prices of ", lacks_all ? "" : missing, reasons->str,
        is_portfolio ? "all their" : "the", size, is_portfolio ? "universe" : "data", GO_ON(needs));
}

static bool find_file(const Search *search, GError **error)
{
    const Needs *needs = search->needs;
    g_auto(Hit) hit = lookup_file(needs->file);
    if (hit.spec)
        return json_object_set_new(search->request, "data", json_pack("[s]", hit.spec)) == 0;
    if (!*needs->file)
        return error_set(error, ERROR_INPUT,
                         "the script loads data of its own, and its text does not show which\n"
                         "give those prices: " PASS("data") TO_GO_ON,
                         GO_ON(needs));
    return error_set(error, ERROR_INPUT,
                     "the script reads the file %s, and rbi opens no path that a script names\n"
                     "give that file: " PASS("data") TO_GO_ON,
                     EXCERPT(needs->file, 100), GO_ON(needs));
}

static bool check_count(const Needs *needs, GError **error)
{
    bool is_portfolio = needs_is_portfolio(needs);
    if (is_portfolio && needs->traded->len == 0)
        return error_set(error, ERROR_INPUT,
                         "the strategy is a portfolio, and the source names no instruments\n"
                         "give their prices: " PASS("universe") TO_GO_ON,
                         GO_ON(needs));
    guint most = is_portfolio ? MOST_HELD : MOST_SINGLES;
    return needs->traded->len + needs->read->len <= most ||
           error_set(error, ERROR_INPUT,
                     "the source names more than the limit of %u instruments to look for\n"
                     "give their prices: " PASS("%s") TO_GO_ON,
                     most, is_portfolio ? "universe" : "data", GO_ON(needs));
}

/* Returns why, or NULL. */
static const char *find_main(Search *search, GError **error)
{
    const Needs *needs = search->needs;
    if (needs->file)
        return find_file(search, error) ? "the saved data named like the script's file" : NULL;
    if (needs->mention && !needs_is_portfolio(needs) &&
        !symbol_is_in_name(needs->mention, DEFAULT_DATA + strlen(SAMPLE_PREFIX), true))
        return error_null(
            error, ERROR_INPUT,
            "the source speaks of %s, but no rules say what it trades\ngive its prices: " PASS(
                "data") TO_GO_ON,
            EXCERPT(needs->mention, 40), GO_ON(needs));
    if (!check_count(needs, error))
        return NULL;
    if (needs->traded->len == 0) {
        json_object_set_new(search->request, "data",
                            json_pack("[s]", needs->sample ?: DEFAULT_DATA));
        return needs->sample ? "as the script has it" : "a sample, since no instrument is named";
    }
    find_traded(search);
    const json_t *first = json_array_get(json_object_get(search->request, "data"), 0);
    if (search->missing->len > 0)
        return (refuse_missing(search, error), NULL);
    return needs->traded->len == 1 &&
                   g_str_has_prefix(json_string_value(first) ?: "", SAMPLE_PREFIX)
               ? "the real prices that come with backtesting.py, as no saved data or provider has "
                 "that symbol"
               : "found by symbol";
}

json_t *search_data(const Needs *needs, const json_t *request, const json_t *earlier,
                    GError **error)
{
    gint64 size = bar_size_parse(json_get_string(request, "bar") ?: "") ?: needs_bar(needs);
    g_autoptr(json_t) wanted =
        json_pack("[O?, O?, I, s?, s?, O?]", json_object_get(needs->form, "instruments"),
                  json_object_get(needs->form, "kind"), (json_int_t)size, needs->file,
                  needs->sample, needs->dates);
    if (json_equal(wanted, json_object_get(earlier, "for")))
        return json_deep_copy(earlier);

    g_autoptr(json_t) found = json_pack("{s:O, s:{}, s:{}}", "for", wanted, "request", "stand_ins");
    g_autoptr(json_t) options = json_object();
    g_autoptr(GPtrArray) missing = g_ptr_array_new();
    g_autoptr(GString) symbols = g_string_new(NULL);
    bool is_download = g_str_equal(needs->who, "script");
    Search search = {needs,
                     request,
                     {size
                          ?: is_download ? SIZE_OF_DAY
                                         : 0,
                      .options = options},
                     json_object_get(found, "request"),
                     json_object_get(found, "stand_ins"),
                     missing,
                     .symbols = symbols};
    choose_dates(&search, options);
    const char *why = find_main(&search, error);
    if (why)
        find_read(&search);
    if (why && is_download && !size && needs->traded->len > 0)
        json_object_set_new(search.request, "bar", json_string("1d"));
    lookup_clear(&search.lookup);
    return json_object_set_new(found, "why", json_string(why)) == 0 ? g_steal_pointer(&found)
                                                                    : NULL;
}

json_t *search_series_at_hand(const GPtrArray *instruments, const json_t *earlier)
{
    json_t *all = json_array();
    g_auto(Lookup) lookup = {.stays_local = true};
    FOR_EACH_POINTER (const json_t, instrument, instruments) {
        g_autofree char *start =
            g_strconcat(SHORT(supply_name_series(instrument_symbol(instrument))), "=", NULL);
        json_t *series = NULL;
        FOR_EACH_ITEM (item, json_object_get(json_object_get(earlier, "request"), "with"))
            if (!series && g_str_has_prefix(json_string_value(item) ?: "", start))
                series = json_copy(item);
        json_array_append_new(all, series ?: name_series(&lookup, instrument));
    }
    return all;
}
