/* Takes the market, the leverage and the costs from the spec, where neither a flag nor the data's
 * own settings give them. */
#include <math.h>

#include "base/message.h"
#include "base/setting_value.h"
#include "market/terms.h"
#include "pipeline/fit/steps.h"

#define HIGHEST_CASH_RATE 0.2

/* To state one of a row replaces them all. */
static const char *const COSTS[][4] = {
    {"commission", "fee_per_unit", "fee_per_order"},
    {"spread", "spread_points"},
    {"slippage", "slippage_points"},
    {"borrow_rate"},
};

static bool is_set(const Fitting *fitting, const char *key)
{
    const Universe *universe = fitting->bars->universe;
    for (gsize i = 0; universe && i < universe_count(universe); i++)
        if (json_object_get(universe_member(universe, i)->settings, key))
            return true;
    return json_object_get(fitting->plan->settings, key) ||
           json_object_get(json_object_get(fitting->plan->request, "settings"), key);
}

static bool is_for_library(const Fitting *fitting)
{
    return g_strcmp0(fitting->plan->engine, "reference") == 0;
}

static void fit_market(const Fitting *fitting)
{
    const char *market = needs_market(fitting->needs);
    if (!market || is_set(fitting, "market") || is_for_library(fitting))
        return;
    json_object_set_new(fitting->plan->settings, "market", json_string(market));
    fit_choose(fitting, "market", "%s, as in the rules", market);
}

/* Reads 30, "1:30", "30:1", "up to 2x" and "200%". Returns NaN for words without a number. */
static double read_leverage(const json_t *stated)
{
    if (!json_is_string(stated))
        return json_is_number(stated) ? json_number_value(stated) : NAN;
    g_auto(GStrv) parts =
        g_regex_split_simple("(?:\\b1 ?: ?)?(\\d+(?:\\.\\d+)?)", json_string_value(stated), 0, 0);
    if (g_strv_length(parts) < 3)
        return NAN;
    return g_ascii_strtod(parts[1], NULL) / (*g_strchug(parts[2]) == '%' ? 100 : 1);
}

static void fit_leverage(const Fitting *fitting)
{
    const json_t *stated = json_object_get(fitting->needs->form, "leverage");
    double leverage = read_leverage(stated);
    if (isnan(leverage) && json_string_length(stated) > 0 && !is_set(fitting, "margin") &&
        !g_regex_match_simple("^(no|un|n/a)", json_string_value(stated), G_REGEX_CASELESS, 0))
        fit_depart(fitting, "other_leverage", "without leverage",
                   "The source's leverage is \"%s\", which is no number; " PASS("margin") ".",
                   EXCERPT(json_string_value(stated), 40));
    if (!(leverage >= 1))
        return;
    const json_t *mark =
        json_object_get(json_object_get(fitting->needs->form, "quotes"), "leverage");
    if (!is_set(fitting, "margin")) {
        double margin = fmax(1 / leverage, setting_find("margin")->least);
        json_object_set_new(fitting->plan->settings, "margin", json_real(margin));
        if (json_says(mark, "support", "quoted"))
            fit_choose(fitting, "leverage", "%g, read from \"%s\"", 1 / margin,
                       EXCERPT(json_get_string(mark, "quote"), 100));
        else
            fit_choose(fitting, "leverage", "%g, as in the rules", 1 / margin);
    }
    double own = 1 / json_get_number(fitting->plan->settings, "margin");
    g_autofree char *phrase = g_strdup_printf("at a leverage of %.3g", own);
    if (fabs(own / leverage - 1) > 0.02)
        fit_depart(fitting, "other_leverage", phrase,
                   "The source's leverage is %g, and this test's is %.3g.", leverage, own);
}

/* Returns it as a request has it. A source can give numbers alone, and no cost that pays. Sets
 * `*is_bad` for any other value. */
static json_t *read_number(const json_t *from, const char *key, bool *is_bad)
{
    const json_t *given = json_object_get(from, key);
    const Setting *setting = setting_find(key);
    if (!given || json_is_null(given) || !setting)
        return NULL;
    g_autoptr(json_t) value = setting_read(setting, given, NULL);
    bool is_good = json_is_string(value) ? setting->units & UNITS_PRICE
                                         : value && json_number_value(value) >= 0;
    *is_bad |= !is_good;
    return is_good ? g_steal_pointer(&value) : NULL;
}

static void fit_number(const Fitting *fitting, const json_t *from, const char *key)
{
    g_autoptr(json_t) value = is_set(fitting, key) ? NULL : read_number(from, key, &(bool){0});
    bool is_rate = g_str_equal(key, "cash_rate");
    if (!value || (is_rate && json_number_value(value) > HIGHEST_CASH_RATE) ||
        (is_for_library(fitting) && !setting_find(key)->is_in_library))
        return;
    json_object_set(fitting->plan->settings, key, value);
    fit_choose(fitting, key, is_rate ? "%g%% a year, %s" : "%.15g, %s",
               json_number_value(value) * (is_rate ? 100 : 1),
               fit_basis(fitting, from == fitting->needs->form ? key : "costs"));
}

static void note_rates(const Fitting *fitting, const json_t *costs)
{
    const json_t *found = json_object_get(json_object_get(fitting->found, "request"), "settings");
    FOR_EACH_MEMBER (key, spec, found)
        if (json_equal(spec, json_object_get(fitting->plan->settings, key)))
            fit_choose(fitting, key, "%s, found by symbol", json_string_value(spec));
    const json_t *stated = json_object_get(costs, "cash_rate");
    g_autofree char *rate = json_number_value(stated) != 0 ? json_dumps(stated, JSON_ENCODE_ANY)
                                                           : g_strdup(json_string_value(stated));
    if (rate && !is_set(fitting, "cash_rate"))
        fit_depart(
            fitting, "no_cash_rate", "without interest on cash",
            "In the source idle cash earns %s, and here it earns nothing; " PASS("cash-rate") ".",
            EXCERPT(rate, 40));
}

/* Returns the source's costs as a plan has them, or NULL if they are of no use on these bars. */
static json_t *settle_costs(const Fitting *fitting, const json_t *costs)
{
    g_autoptr(json_t) stated = json_object();
    bool is_bad = json_string_length(costs) > 0 || json_array_size(costs) > 0;
    FOR_EACH_MEMBER (key, value, costs)
        is_bad |= !setting_find(key) && json_number_value(value) != 0;
    for (gsize row = 0; row < G_N_ELEMENTS(COSTS); row++)
        for (const char *const *key = COSTS[row]; *key; key++)
            json_object_set_new(stated, *key, read_number(costs, *key, &is_bad));
    g_autoptr(json_t) known =
        json_pack("{s:s*}", "market", json_get_string(fitting->plan->settings, "market"));
    g_autoptr(json_t) settled =
        fitting->bars->universe
            ? terms_of_member(fitting->bars, 0, stated, NULL)
            : terms_settle(stated, known, fitting->bars, is_for_library(fitting), NULL);
    return is_bad || !settled ? NULL : json_incref(fitting->bars->universe ? stated : settled);
}

static void note_usual_commission(const Fitting *fitting)
{
    const Plan *plan = fitting->plan;
    g_autoptr(json_t) usual = terms_in_force(fitting->bars, plan->real_costs);
    plan->fit->usual_commission = fmax(json_get_number(usual, "commission"), 0);
    if (!json_object_get(plan->settings, "spread") || json_get_number(plan->settings, "spread") > 0)
        return;
    plan->fit->usual_commission += fmax(json_get_number(usual, "spread"), 0) / 2;
}

static void fit_costs(const Fitting *fitting, const json_t *costs)
{
    Plan *plan = fitting->plan;
    g_autoptr(json_t) own = settle_costs(fitting, costs), taken = json_object();
    plan->own_costs = json_deep_copy(plan->settings);
    for (gsize row = 0; row < G_N_ELEMENTS(COSTS); row++) {
        bool is_stated = false;
        for (const char *const *key = COSTS[row]; *key; key++) {
            is_stated |= is_set(fitting, *key);
            json_object_del(plan->own_costs, *key);
            if (key == COSTS[row] || (is_set(fitting, *key) && setting_find(*key)))
                json_object_set_new(plan->own_costs, *key, json_real(0));
            json_object_set(plan->own_costs, *key, json_object_get(own, *key));
        }
        for (const char *const *key = COSTS[row]; *key && !is_stated; key++)
            json_object_set(taken, *key, json_object_get(own, *key));
    }
    json_object_update(plan->settings, taken);
    /* No market has a usual rate, and money is never lent for nothing. */
    json_object_set(plan->real_costs, "borrow_rate", json_object_get(taken, "borrow_rate"));
    if (!own) {
        g_clear_pointer(&plan->own_costs, json_decref);
        fit_choose(fitting, "costs",
                   "not the source's, which rbi cannot read or cannot charge here");
    } else if (json_object_size(taken) > 0) {
        g_autoptr(json_t) in_force = terms_in_force(fitting->bars, plan->settings);
        g_autofree char *stated = terms_describe_costs(taken),
                        *all = terms_describe_costs(in_force);
        bool is_all = g_str_equal(stated, all);
        fit_choose(fitting, "costs", "%s, %s%s%s", stated, fit_basis(fitting, "costs"),
                   is_all ? "" : "; the verdict is on ", is_all ? "" : all);
        note_usual_commission(fitting);
    }
}

void fit_account(const Fitting *fitting)
{
    const json_t *form = fitting->needs->form, *costs = json_object_get(form, "costs");
    fit_market(fitting);
    fit_leverage(fitting);
    fit_number(fitting, form, "cash");
    fit_number(fitting, costs, "multiplier");
    fitting->plan->real_costs = json_deep_copy(fitting->plan->settings);
    fit_number(fitting, costs, "cash_rate");
    note_rates(fitting, costs);
    fit_costs(fitting, costs);
}
