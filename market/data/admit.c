#include "market/data/admit.h"

#include "market/data/gather.h"
#include "market/data/load.h"
#include "market/members/carried.h"

#define YEARS_FOR_A_CRASH 250

typedef struct {
    const char *market; /* as stated */
    GPtrArray *jumps;   /* as in MarketOptions */
    double years;       /* of all instruments together */
} Admission;

static bool admit(Listing *listing, const MarketOptions *given, void *data, GError **error)
{
    Admission *admission = data;
    MarketOptions options = *given;
    options.jumps = admission->jumps;
    options.splits = options.splits ?: listing->is_of_returns ? "none" : NULL;
    const char *market = admission->market ?: json_get_string(listing->settings, "market");
    if (!market_finish(listing->bars, listing->name, &options, true, listing->warnings, error))
        return false;
    const Bars *bars = listing->bars;
    if (bars->count < 2)
        return true;
    carried_remove(listing, market);
    admission->years += (double)(bars_day(bars, bars->count - 1) - bars_day(bars, 0)) / 365;
    return true;
}

/* One table is adjusted throughout or not at all. Unadjusted, it has a split every few dozen years
 * of each stock, so a few jumps in many hundreds of years are crashes. */
static bool check_jumps(const json_t *specs, Manner manner, const Admission *admission, guint count,
                        Warnings *warnings, GError **error)
{
    const char *spec = json_string_value(json_array_get(specs, 0)) ?: "";
    guint jumps = admission->jumps->len;
    bool is_one_table = json_array_size(specs) == 1 &&
                        (market_kind(spec) != SPEC_FILE || !g_file_test(spec, G_FILE_TEST_IS_DIR));
    if (jumps == 0 ||
        (is_one_table && jumps * YEARS_FOR_A_CRASH < admission->years && 10 * jumps <= count))
        return true;
    const GError *first = admission->jumps->pdata[0];
    g_autofree char *start =
        jumps > 1 ? g_strdup_printf("one of %u such instruments: ", jumps) : g_strdup("");
    if (manner.is_for_backtest)
        return error_set(error, ERROR_INPUT, "%s%s, each after its symbol, as in AAPL:2020-08-31",
                         start, first->message);
    warnings_remove(warnings, "likely_split");
    warnings_add(warnings, "likely_split", "a run stops at %s%s", start, first->message);
    return true;
}

GPtrArray *admit_all(const json_t *specs, const json_t *options, const char *market, Manner manner,
                     Warnings *warnings, GError **error)
{
    g_autoptr(GPtrArray) jumps = g_ptr_array_new_with_free_func((GDestroyNotify)g_error_free);
    Admission admission = {market, .jumps = jumps};
    g_autoptr(GPtrArray) listings =
        gather(specs, options, manner, admit, &admission, warnings, error);
    return listings && check_jumps(specs, manner, &admission, listings->len, warnings, error)
               ? g_steal_pointer(&listings)
               : NULL;
}
