#include "results/verdict/rules.h"

#include <math.h>

#include "results/luck/luck.h"
#include "results/metrics/sharpe.h"
#include "results/verdict/judgement.h"

#define FEWEST_RETURNS 30

/* Slippage and spread come on top of any commission, even one of zero. */
#define COST_MARGIN 1.5
#define LOWEST_COST 0.0001

const char *judgement_warning(const json_t *result, const char *kind)
{
    const json_t *warnings = json_object_get(result, "warnings");
    for (gsize i = 0; i < json_array_size(warnings); i++)
        if (g_strcmp0(json_get_string(json_array_get(warnings, i), "kind"), kind) == 0)
            return json_get_string(json_array_get(warnings, i), "message");
    return NULL;
}

static double metric(const json_t *result, const char *name)
{
    return json_get_number(json_object_get(result, "metrics"), name);
}

static const json_t *luck_part(const json_t *result, const char *name)
{
    return json_object_get(json_object_get(result, "luck"), name);
}

static bool has_traded(const json_t *result, GString *reason)
{
    if (metric(result, "trades") > 0)
        return true;
    g_string_append(reason, judgement_warning(result, "no_trades") ?: "No trade was made.");
    return false;
}

bool judgement_state_return(GString *reason, const json_t *result)
{
    double own = metric(result, "return_pct");
    double held = json_get_number(json_object_get(result, "buy_hold"), "return_pct");
    g_string_append_printf(reason, "returned %+.1f%%", own);
    if (isfinite(held))
        g_string_append_printf(reason, ", against %+.1f%% for buying and holding", held);
    g_string_append_c(reason, '.');
    return own > 0;
}

static bool has_profit(const json_t *result, GString *reason)
{
    return judgement_state_return(g_string_append(reason, "It "), result);
}

static bool has_enough_trades(const json_t *result, GString *reason)
{
    double trades = metric(result, "trades");
    double bets = json_get_number(luck_part(result, "trades"), "bets");
    if (bets < trades && bets < LUCK_FEWEST_TRADES)
        g_string_printf(
            reason,
            "Its %.0f trades overlap, and make %.0f separate bet%s; it takes %d to tell "
            "skill from luck.",
            trades, bets, bets == 1 ? "" : "s", LUCK_FEWEST_TRADES);
    else if (trades < LUCK_FEWEST_TRADES)
        g_string_printf(reason, "It made %.0f trade%s, and it takes %d to tell skill from luck.",
                        trades, trades == 1 ? "" : "s", LUCK_FEWEST_TRADES);
    return reason->len == 0;
}

static bool has_enough_history(const json_t *result, GString *reason)
{
    json_int_t count = json_get_integer(luck_part(result, "sharpe"), "observations");
    if (count < FEWEST_RETURNS)
        g_string_printf(reason,
                        "It takes %d daily or longer returns to tell skill from luck, and the data "
                        "gives %d.",
                        FEWEST_RETURNS, (int)count);
    return reason->len == 0;
}

bool judgement_state_confidence(GString *reason, const char *claim, double confidence,
                                double trials)
{
    if (isnan(confidence)) {
        g_string_printf(reason, "Its returns give no sign that %s.", claim);
        return false;
    }
    g_string_printf(reason, "The confidence that %s is %.1f%%", claim,
                    judgement_percent(confidence));
    if (trials > 1)
        g_string_append_printf(reason, ", allowing for %.0f trials", trials);
    if (confidence < JUDGEMENT_CONFIDENCE)
        g_string_append_printf(reason, "; it takes %.0f%%", JUDGEMENT_CONFIDENCE * 100);
    g_string_append_c(reason, '.');
    return confidence >= JUDGEMENT_CONFIDENCE;
}

double judgement_confidence(const json_t *result, const char *part)
{
    Sharpe sharpe = sharpe_from_json(luck_part(result, part));
    double trials = json_get_number(result, "trials");
    return sharpe_probability(&sharpe,
                              sharpe_best_by_chance(trials, sharpe_chance_variance(&sharpe)));
}

static bool is_confident(const json_t *result, const char *part, const char *claim, GString *reason)
{
    return judgement_state_confidence(reason, claim, judgement_confidence(result, part),
                                      json_get_number(result, "trials"));
}

static bool has_sure_sharpe(const json_t *result, GString *reason)
{
    return is_confident(result, "sharpe", "its true Sharpe ratio is above zero", reason);
}

static bool earns_beyond_market(const json_t *result, GString *reason)
{
    return is_confident(result, "beyond_market", "it earns more than its market exposure explains",
                        reason);
}

static bool survives_resampling(const json_t *result, GString *reason)
{
    const json_t *range = json_object_get(luck_part(result, "bootstrap"), "return_annual_pct");
    double low = json_get_number(range, "low"), high = json_get_number(range, "high");
    if (isfinite(low + high))
        g_string_printf(reason, "Resampled, its return is between %+.1f%% and %+.1f%% a year.", low,
                        high);
    else
        g_string_append(reason, "Resampling its returns gives no usable interval.");
    return low > 0;
}

static bool beats_random_timing(const json_t *result, GString *reason)
{
    const json_t *timing = luck_part(result, "random_timing");
    double p_value = json_get_number(timing, "p_value");
    if (isnan(p_value))
        g_string_append(reason, "Its trades cannot be tried at random times on these prices.");
    else
        g_string_printf(reason, "It beat the same trades at random times in %.1f%% of draws.",
                        judgement_percent(json_get_number(timing, "beaten_pct") / 100));
    return p_value <= 1 - JUDGEMENT_CONFIDENCE;
}

static bool outlasts_best_period(const json_t *result, GString *reason)
{
    const json_t *periods = luck_part(result, "periods");
    double rest = json_get_number(periods, "return_without_best_pct");
    g_string_printf(reason, "Without its best %s it returned %+.1f%%.",
                    json_get_string(periods, "unit") ?: "period", rest);
    return rest > 1e-9; /* all the profit in one period leaves zero, give or take rounding */
}

static bool survives_costs(const json_t *result, GString *reason)
{
    const json_t *costs = luck_part(result, "costs");
    double paid = json_get_number(costs, "commission");
    double limit = fmax(json_get_number(costs, "break_even_commission"), 0);
    g_string_printf(reason, "Its profit is gone at a commission of %.3g%%, and it paid %.3g%%.",
                    limit * 100, paid * 100);
    return limit >= fmax(COST_MARGIN * paid, LOWEST_COST);
}

const JudgementRule JUDGEMENT_RULES[] = {
    {judgement_is_as_written, "this is not the strategy as written", false},
    {has_traded, "it made no trades", true},
    {judgement_outlasts_costs, "costs alone turn its profit into a loss", true},
    {has_profit, "it made no profit", true},
    {has_enough_trades, "it made too few trades to judge", true},
    {has_enough_history, "the data is too short to judge by", true},
    {has_sure_sharpe, "luck could explain its profit", false},
    {earns_beyond_market, "the market's own move could explain its profit", false},
    {beats_random_timing, "the same trades at random times often do as well", false},
    {survives_resampling, "luck could explain its profit", false},
    {outlasts_best_period, "all its profit comes from one period", false},
    {survives_costs, "slightly higher costs would take all its profit", false},
    {judgement_was_checked, "its figures look good, but a check was skipped", true},
    {judgement_was_checked_enough,
     "its figures look good, but too little of it was checked for look-ahead", false},
    {NULL},
};
