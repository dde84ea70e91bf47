#include "market/terms.h"

#include <math.h>

#include "base/amount.h"
#include "base/message.h"
#include "base/settings.h"

#define DEFAULT_CASH 1000000.0
#define DEFAULT_COMMISSION 0.001

/* A retail trader's costs on a liquid instrument. They are fractions wherever they can be, since a
 * fee for each share would be far too much on old prices that splits have shrunk.
 *
 * - stocks: Interactive Brokers' $0.005 a share, and one minimum tick of $0.01, on a $50 share.
 *   https://www.interactivebrokers.co.uk/en/pricing/commissions-stocks.php?re=amer
 *   https://www.sec.gov/divisions/marketreg/subpenny612faq.htm
 * - crypto: Binance's spot fee for a regular user.
 *   https://www.binance.bh/en-AE/square/post/32297519585338
 * - fx: Interactive Brokers' fee. The spread is about 0.55 pips on EURUSD, between 0.1 on raw
 *   accounts and about 1 on standard ones.
 *   https://www.interactivebrokers.com/en/index.php?f=commission&p=fx1
 *   https://fx-brokers.co.uk/blog/spread-vs-commission-long-run-math-active-traders-2026
 * - futures: $0.85 of commission and $1.38 of exchange fee on ES, which is 0.2bp at 2,230. The
 *   spread is one tick of ES, 0.25 points, at 2,500.
 *   https://www.interactivebrokers.com.hk/en/index.php?f=49560
 *   https://ndcdyn.interactivebrokers.com/en/accounts/fees/CME.php
 *   http://www.cmegroup.com/trading/equity-index/us-index/e-mini-sandp500_contract_specifications.html
 */
const UsualCosts MARKETS[] = {
    {"stocks", 0.0001, 0.0002, 0, false},
    {"crypto", 0.001, 0, 0, true},
    {"fx", 0.00002, 0.00005, 0, false},
    {"futures", 0.00002, 0.0001, 2.23, false},
    {NULL},
};

/* A currency pair's spread is never this much of its price. */
#define WIDEST_IN_FX 0.01

/* Most pairs trade near 1, and the yen's near 100. Between and beyond, brokers differ. */
static const struct {
    double lowest, highest, per_unit;
} PIPS[] = {{0.3, 30, 1e4}, {50, 400, 1e2}};

/* Returns 0 if the prices do not tell. */
static double count_pips_per_unit(const Bars *bars)
{
    double lowest = INFINITY, highest = -INFINITY;
    for (gsize row = 0; row < bars->count; row++) {
        lowest = fmin(lowest, bars->columns[COLUMN_CLOSE][row]);
        highest = fmax(highest, bars->columns[COLUMN_CLOSE][row]);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(PIPS); i++)
        if (lowest >= PIPS[i].lowest && highest <= PIPS[i].highest)
            return PIPS[i].per_unit;
    return 0;
}

static bool settle_distance(json_t *terms, const Setting *setting, const Bars *bars, GError **error)
{
    const char *text = json_get_string(terms, setting->name),
               *market = json_get_string(terms, "market");
    Amount amount;
    if (!text || !amount_parse(text, &amount))
        return true;
    bool is_fx = g_strcmp0(market, "fx") == 0;
    double price = bars->columns[COLUMN_CLOSE][0];
    double per_unit = amount.unit == AMOUNT_POINTS ? 1
                      : is_fx || !market           ? count_pips_per_unit(bars)
                                                   : 0;
    if (per_unit == 0)
        return error_set(
            error, ERROR_INPUT,
            SETTING("%s") " is %s, but rbi knows the pip only of currency pairs near 1 or 100, "
                          "and these prices start at %.6g\n"
                          "give it in the price's own units, as in " SETTING_AS("%s", "0.25points"),
            setting->name, text, price, setting->name);
    double points = amount.value / per_unit;
    if (points > fabs(price) * (is_fx ? WIDEST_IN_FX : setting->most))
        return error_set(
            error, ERROR_INPUT,
            SETTING("%s") " is %s, which is too much for a price of %.6g\n"
                          "a point is 1.0 of the price here; MetaTrader's 8 points are 0.8pips",
            setting->name, text, price);
    g_autofree char *key = g_strconcat(setting->name, "_points", NULL);
    json_object_set_new(terms, key, json_real(points));
    json_object_set_new(terms, setting->name, json_real(0));
    return true;
}

static bool check_library_can(const json_t *terms, GError **error)
{
    g_autoptr(GString) flags = g_string_new(NULL);
    g_autoptr(GString) ways_out = g_string_new(NULL);
    for (const Setting *setting = SETTINGS; setting->name; setting++) {
        const json_t *value = json_object_get(terms, setting->name);
        bool is_text = json_is_string(value), is_word = is_text && !setting->units;
        if (!is_text &&
            (!value || setting->is_in_library || json_number_value(value) == setting->neutral))
            continue;
        g_autofree char *flag = setting_flag(setting);
        g_string_append_printf(flags, "%s" SETTING("%s") "%s", flags->len ? ", " : "", flag,
                               setting->is_in_library ? " in pips or points" : "");
        g_string_append_printf(
            ways_out, is_word ? " " SETTING_AS("%s", SETTING_NONE) : " " SETTING_AS("%s", "%g"),
            flag, setting->neutral);
    }
    return flags->len == 0 || error_set(error, ERROR_INPUT,
                                        "the reference engine, backtesting.py, cannot do %s\n"
                                        "use " SETTING_AS("engine", "native") ", or pass%s",
                                        flags->str, ways_out->str);
}

json_t *terms_settle(const json_t *stated, const json_t *known, const Bars *bars,
                     bool is_for_library, GError **error)
{
    g_autoptr(json_t) terms = json_object();
    for (const Setting *setting = SETTINGS; setting->name; setting++) {
        const json_t *value = json_object_get(stated, setting->name);
        if (!value && !(is_for_library && g_str_equal(setting->name, "market")))
            value = json_object_get(known, setting->name);
        if (value && g_strcmp0(json_string_value(value), SETTING_NONE) != 0)
            json_object_set_new(terms, setting->name, json_deep_copy(value));
    }
    if (is_for_library && !check_library_can(terms, error))
        return NULL;
    for (const Setting *setting = SETTINGS; setting->name; setting++)
        if (setting->units & UNITS_PRICE && !settle_distance(terms, setting, bars, error))
            return NULL;
    return g_steal_pointer(&terms);
}

/* Only pips and points look at the closes, and a NaN among those changes nothing. */
json_t *terms_of_member(const Bars *bars, gsize member, const json_t *stated, GError **error)
{
    gsize first, end;
    universe_life(bars->universe, member, &first, &end);
    double *columns[STANDARD_COLUMNS] = {
        [COLUMN_CLOSE] = (double *)universe_closes(bars->universe, member) + first};
    const Bars view = {end - first, .columns = columns};
    const Member *own = universe_member(bars->universe, member);
    json_t *terms = terms_settle(stated, own->settings, &view, false, error);
    if (!terms)
        g_prefix_error(error, "%s: ", own->symbol);
    return terms;
}

json_t *terms_defaults(const json_t *settings)
{
    json_t *defaults = json_pack("{s:f, s:f, s:b}", "cash", DEFAULT_CASH, "commission",
                                 DEFAULT_COMMISSION, "finalize_trades", true);
    for (gsize i = 0; MARKETS[i].name; i++) {
        if (g_strcmp0(MARKETS[i].name, json_get_string(settings, "market")) != 0)
            continue;
        double fee = json_object_get(settings, "multiplier") ? MARKETS[i].fee_per_contract : 0;
        json_object_set_new(defaults, "commission", json_real(fee > 0 ? 0 : MARKETS[i].commission));
        if (fee > 0)
            json_object_set_new(defaults, "fee_per_unit", json_real(fee));
        if (MARKETS[i].spread > 0)
            json_object_set_new(defaults, "spread", json_real(MARKETS[i].spread));
        if (MARKETS[i].is_fractional)
            json_object_set_new(defaults, "fractional", json_true());
    }
    return defaults;
}

static bool has_any(const json_t *settings, const char *const *names)
{
    while (*names && !json_object_get(settings, *names))
        names++;
    return *names != NULL;
}

void terms_add_defaults(json_t *settings)
{
    static const char *const FEES[] = {"commission", "fee_per_unit", "fee_per_order", NULL};
    static const char *const PRICE_COSTS[] = {"spread", "slippage", NULL};
    g_autoptr(json_t) defaults = terms_defaults(settings);
    bool has_price_cost = has_any(settings, PRICE_COSTS);
    if (has_any(settings, FEES) || (has_price_cost && !json_object_get(settings, "market"))) {
        json_object_set_new(defaults, "commission", json_real(0));
        json_object_del(defaults, "fee_per_unit");
    }
    if (has_price_cost)
        json_object_del(defaults, "spread");
    json_object_update_missing(settings, defaults);
}

json_t *terms_in_force(const Bars *bars, const json_t *settings)
{
    json_t *terms = bars->universe ? terms_of_member(bars, 0, settings, NULL) : NULL;
    terms = terms ?: json_deep_copy(settings) ?: json_object();
    terms_add_defaults(terms);
    return terms;
}

char *terms_describe_costs(const json_t *settings)
{
    GString *text = g_string_new(NULL);
    for (const Setting *setting = SETTINGS; setting->name; setting++) {
        if (!setting->is_fill_cost && !g_str_equal(setting->name, "borrow_rate"))
            continue;
        g_autofree char *key = g_strconcat(setting->name, "_points", NULL);
        g_autofree char *label = g_ascii_strdown(setting->label, -1);
        double value = json_get_number(settings, setting->name),
               points = json_get_number(settings, key);
        const char *gap = text->len ? ", " : "", *words = json_get_string(settings, setting->name);
        if (words)
            g_string_append_printf(text, "%s%s %s", gap, label, words);
        else if (points > 0)
            g_string_append_printf(text, "%s%s %g points", gap, label, points);
        else if (fabs(value) > 0 && setting->units & UNITS_FRACTION)
            g_string_append_printf(text, "%s%s %.4g%%", gap, label, 100 * value);
        else if (value > 0)
            g_string_append_printf(text, "%s%s %g", gap, label, value);
    }
    return g_string_free(g_string_append(text, text->len ? "" : "no costs"), FALSE);
}
