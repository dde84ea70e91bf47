#include "market/data/assemble.h"

#include <malloc.h>
#include <string.h>

#include "base/message.h"
#include "market/bar_size.h"
#include "market/data/admit.h"
#include "market/data/benchmark.h"
#include "market/data/convert.h"
#include "market/data/lay_rates.h"
#include "market/data/lay_series.h"
#include "market/data/load.h"
#include "market/data/member_rates.h"
#include "market/data/resample.h"
#include "market/members/carried.h"
#include "market/members/review.h"
#include "market/members/weave.h"
#include "market/terms.h"

#define LONGEST_LABEL 200

const char *const SOURCE_KEYS[] = {"universe", "with", "lag", "benchmark",
                                   "currency", "fx",   "bar", NULL};
static const char *const PORTFOLIO_KEYS[] = {"benchmark", "currency", "fx", NULL};

static json_t *settle_members(const Bars *bars, const json_t *stated, GError **error)
{
    g_autoptr(json_t) all = json_array();
    for (gsize i = 0; i < universe_count(bars->universe); i++)
        if (json_array_append_new(all, terms_of_member(bars, i, stated, error)) != 0)
            return NULL;
    return g_steal_pointer(&all);
}

static Bars *assemble_universe(const Wanted *wanted, Warnings *warnings, GError **error)
{
    if (wanted->is_for_library)
        return error_null(error, ERROR_INPUT,
                          "the reference engine, backtesting.py, cannot do " SETTING(
                              "universe") "\nuse " SETTING_AS("engine", "native"));
    const json_t *sources = wanted->sources;
    g_autoptr(GPtrArray) listings =
        admit_all(json_object_get(sources, "universe"), wanted->options,
                  json_get_string(wanted->settings, "market"), wanted->manner, warnings, error);
    g_autoptr(Bars) bars = listings ? weave(listings, warnings, error) : NULL;
    if (!bars)
        return NULL;
    malloc_trim(0); /* the listings' bars lay in thousands of small blocks */
    bool is_on_close = json_get_flag(wanted->settings, "trade_on_close");
    Venue latest = review_closings(bars, listings, is_on_close, warnings);
    review_survivors(bars, listings, warnings);
    Beside beside = {wanted->options, wanted->manner, bars->time[0]};
    char account[CURRENCY_SIZE];
    weave_index(bars);
    if (!convert_universe(bars, latest, listings, sources, &beside, account, warnings, error))
        return NULL;
    weave_index(bars);
    g_autoptr(json_t) terms = settle_members(bars, wanted->settings, error);
    return terms &&
                   lay_series(bars, (Timed){bars, latest}, is_on_close, sources, &beside, warnings,
                              error) &&
                   member_rates_add(bars, terms, &beside, warnings, error) &&
                   carry_add(bars, "the universe", json_array_get(terms, 0), wanted->options,
                             warnings, error) &&
                   benchmark_add(bars, latest, account, sources, &beside, warnings, error)
               ? g_steal_pointer(&bars)
               : NULL;
}

static bool add_series(Bars *bars, const Wanted *wanted, const json_t *terms, Warnings *warnings,
                       GError **error)
{
    if (!json_object_get(wanted->sources, "with") && !json_object_get(wanted->sources, "lag"))
        return true;
    g_autofree char *symbol =
        g_strdup(json_get_string(wanted->options, "symbol")) ?: market_symbol(wanted->data);
    g_autoptr(Listing) traded =
        carried_remove_from_copy(symbol, bars, json_get_string(terms, "market"));
    Beside beside = {wanted->options, wanted->manner, bars->time[0]};
    return lay_series(bars, (Timed){traded->bars, traded->venue},
                      json_get_flag(terms, "trade_on_close"), wanted->sources, &beside, warnings,
                      error);
}

static void warn_of_other_market(const char *data, const json_t *known, const json_t *terms,
                                 Warnings *warnings)
{
    const char *own = json_get_string(known, "market"), *used = json_get_string(terms, "market");
    if (own && used && !g_str_equal(own, used))
        warnings_add(
            warnings, "other_market",
            "%s is a %s market, but it is tested with the default costs and trade size of %s\n"
            "for its own, " PASS_AS("market", "%s"),
            data, own, used, own);
}

static Bars *assemble_one(const Wanted *wanted, json_t **terms, Warnings *warnings, GError **error)
{
    for (const char *const *key = PORTFOLIO_KEYS; *key; key++)
        if (json_object_get(wanted->sources, *key))
            return error_null(
                error, ERROR_INPUT,
                SETTING("%s") " is for a portfolio\nleave it out, or give a " SETTING("universe"),
                *key);
    g_autoptr(Bars) bars = market_load_as(wanted->data, wanted->options, wanted->manner,
                                          wanted->as_first_release, warnings, error);
    if (!bars)
        return NULL;
    g_autoptr(json_t) known = market_settings(wanted->data);
    *terms = wanted->manner.is_followed
                 ? json_deep_copy(wanted->settings) ?: json_object()
                 : terms_settle(wanted->settings, known, bars, wanted->is_for_library, error);
    warn_of_other_market(wanted->data, known, *terms, warnings);
    return *terms && add_series(bars, wanted, *terms, warnings, error) &&
                   carry_add(bars, wanted->data, *terms, wanted->options, warnings, error)
               ? g_steal_pointer(&bars)
               : NULL;
}

bool sources_read_bar(const json_t *sources, gint64 *size, GError **error)
{
    const char *text = json_get_string(sources, "bar");
    *size = text ? bar_size_parse(text) : 0;
    return !text || *size > 0 ||
           error_set(error, ERROR_INPUT,
                     SETTING("bar") " is \"%s\"\ngive a size such as 15m, 4h, 1d, 1w, 1mo or 3mo",
                     EXCERPT(text, 40));
}

Bars *assemble(const Wanted *wanted, json_t **terms, Warnings *warnings, GError **error)
{
    gint64 size;
    if (!sources_read_bar(wanted->sources, &size, error))
        return NULL;
    g_autoptr(json_t) settled = NULL;
    g_autofree char *label = sources_label(wanted->sources);
    g_autoptr(Bars) bars = label ? assemble_universe(wanted, warnings, error)
                                 : assemble_one(wanted, &settled, warnings, error);
    if (!bars || (size > 0 && !resample(&bars, size, label ?: wanted->data, warnings, error)))
        return NULL;
    if (terms)
        *terms = json_incref(settled) ?: json_deep_copy(wanted->settings) ?: json_object();
    return g_steal_pointer(&bars);
}

json_t *sources_of_request(const json_t *request)
{
    g_autoptr(json_t) sources = json_object();
    for (const char *const *key = SOURCE_KEYS; *key; key++) {
        const json_t *value = json_object_get(request, *key);
        if (json_is_string(value) || json_array_size(value) > 0)
            json_object_set_new(sources, *key, json_deep_copy(value));
    }
    return json_object_size(sources) ? g_steal_pointer(&sources) : NULL;
}

/* `text` is a spec, or with `is_named` NAME=SPEC. */
static void make_absolute(json_t *text, bool is_named)
{
    const char *old = json_string_value(text), *mark = old && is_named ? strchr(old, '=') : NULL;
    if (!old || (is_named && !mark))
        return;
    int kept = mark ? (int)(mark + 1 - old) : 0;
    g_autofree char *spec = market_absolute_spec(old + kept);
    g_autofree char *whole = g_strdup_printf("%.*s%s", kept, old, spec);
    json_string_set(text, whole); /* which refuses a folder that is not named in UTF-8 */
}

void sources_make_absolute(json_t *request)
{
    for (const char *const *key = (const char *[]){"data", "universe", "with", "fx", NULL}; *key;
         key++)
        FOR_EACH_ITEM (text, json_object_get(request, *key))
            make_absolute(text, g_str_equal(*key, "with") || g_str_equal(*key, "fx"));
    make_absolute(json_object_get(request, "benchmark"), false);
}

/* A benchmark may be a symbol, and rates a column, so only what looks like a file counts there. */
static bool check_not_path(const char *text, bool is_named, GError **error)
{
    const char *spec = is_named && strchr(text, '=') ? strchr(text, '=') + 1 : text;
    bool is_path =
        market_kind(spec) == SPEC_UNKNOWN &&
        (is_named || g_regex_match_simple("^/|\\.\\.|\\.[a-z]{2,7}$", spec, G_REGEX_RAW, 0));
    return !is_path ||
           error_set(error, ERROR_INPUT,
                     "the account has no data named \"%s\"\nupload it, and give its name",
                     EXCERPT(spec, 200));
}

bool sources_check_no_paths(const json_t *sources, const json_t *settings, GError **error)
{
    bool ok = check_not_path(json_get_string(sources, "benchmark") ?: "", false, error);
    for (const char *const *key = (const char *[]){"with", "fx", NULL}; *key; key++)
        FOR_EACH_ITEM (text, json_object_get(sources, *key))
            ok = ok && check_not_path(json_string_value(text) ?: "", true, error);
    FOR_EACH_MEMBER (name, value, (json_t *)settings)
        ok = ok && check_not_path(json_string_value(value) ?: "", false, error);
    return ok;
}

char *sources_label(const json_t *sources)
{
    const json_t *specs = json_object_get(sources, "universe");
    if (json_array_size(specs) == 0)
        return NULL;
    GString *label = g_string_new(NULL);
    FOR_EACH_ITEM (item, specs) {
        const char *spec = json_string_value(item) ?: "";
        if (item_index > 0 && label->len + strlen(spec) > LONGEST_LABEL) {
            g_string_append_printf(label, " + %zu more", json_array_size(specs) - item_index);
            break;
        }
        g_string_append_printf(label, "%s%s", item_index ? " + " : "", spec);
    }
    return g_string_free(label, FALSE);
}
