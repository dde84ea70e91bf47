/* Whether the data is of the source's own instruments. */
#include <string.h>

#include "base/message.h"
#include "market/bar_size.h"
#include "market/data/load.h"
#include "market/data/names.h"
#include "market/listing.h"
#include "market/providers/offers.h"
#include "market/symbol.h"
#include "pipeline/fit/steps.h"
#include "pipeline/fit/supply.h"

#define STAND_IN "stand_in"

static bool is_offered_as(const json_t *instrument, const char *spec, gint64 size)
{
    const char *interval = strrchr(spec, ':');
    g_autoptr(GPtrArray) offers = offers_find(
        instrument_symbol(instrument), json_get_string(instrument, "market"), size, USE_TRADED);
    FOR_EACH_POINTER (const Offer, offer, offers)
        if (!offer->stand_in && g_ascii_strncasecmp(offer->spec, spec, interval + 1 - spec) == 0)
            return true;
    return false;
}

static bool names_symbol(const Fitting *fitting, const char *spec, const json_t *instrument)
{
    const char *symbol = instrument_symbol(instrument);
    const char *chosen = json_get_string(fitting->plan->data_options, "symbol");
    SpecKind kind = market_kind(spec);
    g_autofree char *own = market_symbol(spec);
    if (kind == SPEC_FEED || kind == SPEC_SAMPLE)
        return symbols_match(symbol, own) ||
               (kind == SPEC_FEED && is_offered_as(instrument, spec, bar_size_of(fitting->bars)));
    if (chosen && !fitting->bars->universe)
        return symbols_match(symbol, chosen);
    g_autoptr(json_t) record = kind == SPEC_NAME ? names_read(spec, NULL) : NULL;
    g_autofree char *file = listing_symbol_of_file(json_get_string(record, "source") ?: spec);
    return symbol_is_in_name(symbol, own, false) || symbol_is_in_name(symbol, file, false);
}

static bool is_in_universe(const Fitting *fitting, const json_t *instrument)
{
    FOR_EACH_POINTER (const Member, member, fitting->bars->universe->members)
        if (symbol_is_in_name(instrument_symbol(instrument), member->symbol, true))
            return true;
    const json_t *specs = json_object_get(fitting->plan->sources, "universe");
    return json_array_size(specs) == 1 && fitting->needs->traded->len == 1 &&
           names_symbol(fitting, json_string_value(json_array_get(specs, 0)) ?: "", instrument);
}

/* A file's name proves nothing either way, so it only fails to show. */
static void depart(const Fitting *fitting, const char *wanted, const char *verb, bool is_sure)
{
    const char *data = fitting->plan->data;
    g_autofree char *name =
        market_kind(data) == SPEC_FILE ? g_path_get_basename(data) : g_strdup(data);
    g_autofree char *phrase = g_strdup_printf("on a proxy for %s", EXCERPT(wanted, 40));
    fit_depart(fitting, STAND_IN, phrase,
               is_sure ? "The %s %s %s, and %s is a proxy for that."
                       : "The %s %s %s. The name of %s does not show that instrument, so it counts "
                         "as a proxy.",
               fitting->needs->who, verb, wanted, EXCERPT(name, 100));
}

static void check_for_others(const Fitting *fitting)
{
    const GPtrArray *members = fitting->bars->universe->members;
    guint others = members->len;
    FOR_EACH_POINTER (const Member, member, members) {
        bool is_named = false;
        FOR_EACH_ITEM (instrument, json_object_get(fitting->needs->form, "instruments"))
            is_named |=
                symbol_is_in_name(instrument_symbol(instrument) ?: "", member->symbol, true);
        others -= is_named;
    }
    if (others > 0 && others < members->len && fitting->needs->traded->len > 0)
        fit_depart(fitting, STAND_IN, "on a wider universe",
                   "The %s trades %s, and this universe has %u more; to keep to those, " PASS(
                       "symbol") ".",
                   fitting->needs->who, SHORT(instruments_list(fitting->needs->traded)), others);
}

static void check_universe(const Fitting *fitting)
{
    g_autoptr(GPtrArray) absent = g_ptr_array_new();
    FOR_EACH_POINTER (json_t, instrument, fitting->needs->traded)
        if (!is_in_universe(fitting, instrument))
            g_ptr_array_add(absent, instrument);
    g_autofree char *list = instruments_list(absent);
    if (absent->len == 0)
        check_for_others(fitting);
    else
        fit_depart(fitting, STAND_IN, "on a proxy universe",
                   "The %s trades %s, which the universe does not have under %s, so it is a proxy.",
                   fitting->needs->who, list, absent->len > 1 ? "those names" : "that name");
}

static void check_one(const Fitting *fitting)
{
    const Needs *needs = fitting->needs;
    const char *data = fitting->plan->data;
    SpecKind kind = market_kind(data);
    bool is_sure = kind == SPEC_FEED || kind == SPEC_SAMPLE;
    g_autofree char *own = market_symbol(data);
    if (needs->sample && g_ascii_strcasecmp(needs->sample, data) != 0)
        depart(fitting, strchr(needs->sample, ':') + 1, "trades the sample", true);
    else if (needs->file && *needs->file && is_sure && !symbol_is_in_name(own, needs->file, false))
        depart(fitting, needs->file, "reads", true);
    else if (needs->is_unread && needs->mention && !symbol_is_in_name(needs->mention, own, false))
        depart(fitting, needs->mention, "speaks of", is_sure);
    FOR_EACH_POINTER (const json_t, instrument, needs->traded)
        if (names_symbol(fitting, data, instrument))
            return;
    g_autofree char *list = instruments_list(needs->traded);
    if (needs->traded->len > 0)
        depart(fitting, list, "trades",
               is_sure || json_object_get(fitting->plan->data_options, "symbol"));
}

static void check_found(const Fitting *fitting)
{
    const Plan *plan = fitting->plan;
    g_autoptr(GString) dates = g_string_new(NULL);
    FOR_EACH_MEMBER (key, date,
                     json_object_get(json_object_get(fitting->found, "request"), "data_options"))
        if (json_equal(date, json_object_get(plan->data_options, key)))
            g_string_append_printf(dates, ", %s %s", key, json_string_value(date));
    FOR_EACH_MEMBER (key, date, fitting->needs->dates)
        if (json_string_length(date) == 0 && !json_object_get(plan->data_options, key))
            g_string_append_printf(
                dates, "; the script's \"%s\" date is not plain to see, and is not used", key);
    fit_choose(fitting, "data", "%s, %s%s", plan->data, json_get_string(fitting->found, "why"),
               dates->str);
    FOR_EACH_MEMBER (symbol, what, json_object_get(fitting->found, "stand_ins")) {
        g_autofree char *phrase = g_strdup_printf("on a proxy for %s", EXCERPT(symbol, 40));
        if (fitting->bars->universe || g_str_has_prefix(json_string_value(what), plan->data))
            fit_depart(fitting, STAND_IN, phrase, "The %s trades %s, and the proxy for it is %s.",
                       fitting->needs->who, EXCERPT(symbol, 40), json_string_value(what));
    }
}

static void depart_for_unnamed(const Fitting *fitting, const char *name)
{
    g_autofree char *phrase = g_strdup_printf("with a proxy for %s", EXCERPT(name, 40));
    fit_depart(fitting, STAND_IN, phrase,
               "The source reads %s, and nothing in the data has that name, so what the code reads "
               "counts as a proxy.",
               EXCERPT(name, 40));
}

static void check_feeds_of_series(const Fitting *fitting, const json_t *instrument)
{
    const char *symbol = instrument_symbol(instrument);
    g_autoptr(GPtrArray) offers = offers_find(symbol, json_get_string(instrument, "market"),
                                              bar_size_of(fitting->bars), USE_READ);
    g_autofree char *start = g_strconcat(SHORT(supply_name_series(symbol)), "=", NULL);
    g_autofree char *phrase = g_strdup_printf("with a proxy for %s", EXCERPT(symbol, 40));
    FOR_EACH_POINTER (const Offer, offer, offers)
        FOR_EACH_ITEM (item, json_object_get(fitting->plan->sources, "with"))
            if (offer->stand_in && g_str_has_prefix(json_string_value(item), start) &&
                g_str_equal(json_string_value(item) + strlen(start), offer->spec))
                fit_depart(fitting, STAND_IN, phrase,
                           "The source reads %s, and the proxy for it is %s, %s. Its levels are "
                           "not the same.",
                           EXCERPT(symbol, 40), offer->spec, offer->stand_in);
}

static void check_what_is_read(const Fitting *fitting)
{
    FOR_EACH_POINTER (const json_t, instrument, fitting->needs->read)
        check_feeds_of_series(fitting, instrument);
    g_autoptr(GPtrArray) series = supply_list_unnamed(fitting->needs, fitting->bars),
                         columns = supply_list_unnamed_columns(fitting->needs, fitting->bars);
    FOR_EACH_POINTER (const json_t, instrument, series) {
        bool is_shown = false;
        FOR_EACH_ITEM (item, json_object_get(fitting->plan->sources, "with")) {
            const char *spec = strchr(json_string_value(item), '=');
            is_shown |= spec && symbol_is_in_name(instrument_symbol(instrument),
                                                  SHORT(market_symbol(spec + 1)), true);
        }
        if (!is_shown)
            depart_for_unnamed(fitting, instrument_symbol(instrument));
    }
    FOR_EACH_POINTER (const char, column, columns)
        depart_for_unnamed(fitting, column);
}

void fit_instruments(const Fitting *fitting)
{
    const json_t *found =
                     json_object_get(json_object_get(fitting->found, "request"), "data_options"),
                 *chosen = json_object_get(fitting->plan->data_options, "symbol");
    if (fitting->found && (!chosen || json_equal(chosen, json_object_get(found, "symbol"))))
        check_found(fitting);
    else if (fitting->bars->universe)
        check_universe(fitting);
    else
        check_one(fitting);
    check_what_is_read(fitting);
    g_autoptr(GString) series = g_string_new(NULL);
    FOR_EACH_ITEM (item, json_object_get(fitting->plan->sources, "with"))
        if (!json_array_has(json_object_get(fitting->plan->request, "with"), item))
            g_string_append_printf(series, "%s%s", series->len ? ", " : "",
                                   json_string_value(item));
    if (series->len > 0)
        fit_choose(fitting, "series", "%s, found by symbol", series->str);
}
