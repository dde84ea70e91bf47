#include "results/verdict/judgement.h"

#include <math.h>

#include "base/warnings.h"

#include "base/grades.h"
#include "results/verdict/reasons.h"

#define FEWEST_RETURNS 30
#define FEW_BETS 30 /* no rule, but worth saying */

/* Slippage and spread come on top of any commission, even one of zero. */
#define COST_MARGIN 1.5
#define LOWEST_COST 0.0001

#define ROUNDING_PCT 1e-7

static const char *find_warning(const Result *result, const char *kind)
{
    return json_get_string(warnings_find(result->warnings, kind), "message");
}

static double needed_break_even(const Result *result)
{
    double usual = result->fit ? result->fit->usual_commission : NAN;
    return fmax(COST_MARGIN * fmax(result->luck.costs.commission, usual), LOWEST_COST);
}

static bool is_as_written(const Result *result, GString *reason)
{
    if (result->orders && !result->orders->as_written)
        g_string_append(reason, find_warning(result, "orders_cancelled") ?: "");
    return reason->len == 0;
}

static bool outlasts_costs(const Result *result, GString *reason)
{
    double before = result->return_before_costs_pct;
    if (result->metrics.return_pct > 0 || !(before > ROUNDING_PCT))
        return true;
    g_string_printf(reason, "Its trades made %+.1f%% before costs. After them it ", before);
    return judgement_state_return(reason, result);
}

static bool has_traded(const Result *result, GString *reason)
{
    if (result->metrics.trades > 0)
        return true;
    g_string_append(reason, find_warning(result, "no_trades") ?: "No trade was made.");
    return false;
}

static bool has_profit(const Result *result, GString *reason)
{
    return judgement_state_return(g_string_append(reason, "It "), result);
}

static bool has_enough_history(const Result *result, GString *reason)
{
    double count = fmax(result->luck.sharpe.observations, 0);
    if (count < FEWEST_RETURNS)
        g_string_printf(
            reason,
            "Telling skill from luck needs %d daily or longer returns, and the data gives %d.",
            FEWEST_RETURNS, (int)count);
    return reason->len == 0;
}

static bool is_confident(const Result *result, const Sharpe *sharpe, const char *claim,
                         GString *reason)
{
    double trials = (double)result->trials;
    return judgement_state_confidence(reason, claim, sharpe_deflated(sharpe, trials), trials);
}

static bool has_sure_sharpe(const Result *result, GString *reason)
{
    return is_confident(result, &result->luck.sharpe, "its true Sharpe ratio is above zero",
                        reason);
}

static bool earns_beyond_market(const Result *result, GString *reason)
{
    const char *benchmark = result->portfolio ? result->portfolio->benchmark : NULL;
    g_autofree char *claim =
        benchmark
            ? g_strdup_printf("it earns more than the equally weighted universe and %s explain",
                              EXCERPT(benchmark, 60))
        : result->luck.random_picks
            ? g_strdup("it earns more than the equally weighted universe explains")
            : g_strdup("it earns more than its market exposure explains");
    return is_confident(result, &result->luck.beyond_market, claim, reason);
}

static bool survives_resampling(const Result *result, GString *reason)
{
    const LuckInterval *range = &result->luck.bootstrap.return_annual_pct;
    double low = range->low, high = range->high;
    if (isfinite(low + high))
        g_string_printf(reason, "Resampled, its return is between %+.1f%% and %+.1f%% a year.", low,
                        high);
    else
        g_string_append(reason, "Resampling its returns gives no usable interval.");
    return low > 0;
}

static bool beats_random_timing(const Result *result, GString *reason)
{
    const LuckTiming *timing = &result->luck.random_timing;
    double p_value = timing->p_value;
    if (result->luck.random_picks)
        return true;
    bool passes = p_value <= 1 - JUDGEMENT_CONFIDENCE;
    g_autofree char *needed = g_strdup_printf("; it needs %.0f%%", JUDGEMENT_CONFIDENCE * 100);
    if (isnan(p_value))
        g_string_append(reason, "Its trades cannot be tried at random times on these prices.");
    else
        g_string_printf(reason,
                        "It beat the same trades at random times in %.1f%% of simulations%s.",
                        judgement_percent(timing->beaten_pct / 100), passes ? "" : needed);
    return passes;
}

/* A pair has no selection and a rotation no timing, so either will do, at half the chance. */
static bool picks_or_times(const Result *result, GString *reason)
{
    const LuckTiming *picks = result->luck.random_picks, *timing = &result->luck.random_timing;
    if (!picks)
        return true;
    double chance = (1 - JUDGEMENT_CONFIDENCE) / 2;
    bool passes = picks->p_value <= chance || timing->p_value <= chance;
    double timed = judgement_percent(fmax(timing->beaten_pct, 0) / 100);
    bool is_fixed = isnan(picks->p_value);
    if (is_fixed)
        g_string_printf(reason,
                        "Its picks never change, so they could be hindsight. It beat the same "
                        "weights at random times in %.1f%% of simulations",
                        timed);
    else
        g_string_printf(reason,
                        "It beat the same weights on random picks in %.1f%% of simulations, and at "
                        "random times in %.1f%%",
                        judgement_percent(picks->beaten_pct / 100), timed);
    if (!passes)
        g_string_append_printf(reason, "; %s %.1f%%",
                               is_fixed ? "it needs" : "one of the two must reach",
                               100 * (1 - chance));
    g_string_append_c(reason, '.');
    return passes;
}

static bool outlasts_best_period(const Result *result, GString *reason)
{
    const LuckPeriods *periods = &result->luck.periods;
    double rest = periods->return_without_best_pct;
    g_string_printf(reason, "Without its best %s it returned %+.1f%%.", periods->unit ?: "period",
                    rest);
    return rest > 1e-9; /* all the profit in one period leaves zero, give or take rounding */
}

/* It adds nothing where the whole is in doubt, and a stored result may lack the figure. */
static bool outlasts_best_stretch(const Result *result, GString *reason)
{
    if (result->luck.periods.beyond_market_without_best_fifth <= 0 &&
        result->luck.beyond_market.probability >= JUDGEMENT_CONFIDENCE)
        g_string_append(reason, "Without the best fifth of the test it earned nothing beyond the "
                                "market, and one good call may be luck.");
    return reason->len == 0;
}

static bool survives_costs(const Result *result, GString *reason)
{
    const LuckCosts *costs = &result->luck.costs;
    double paid = costs->commission;
    double limit = fmax(costs->break_even_commission, 0);
    g_string_printf(reason, "Its profit is gone at a commission of %.3g%%, and it paid %.3g%%.",
                    limit * 100, paid * 100);
    if (result->fit && result->fit->usual_commission > paid)
        g_string_append_printf(reason, " Those are the source's costs, and %.3g%% is usual.",
                               result->fit->usual_commission * 100);
    return limit >= needed_break_even(result);
}

static bool was_checked(const Result *result, GString *reason)
{
    if (g_strcmp0(result->checks.lookahead, "pass") != 0)
        g_string_append(reason, "It was not checked for look-ahead.");
    else if (g_strcmp0(result->checks.audit, "pass") != 0)
        g_string_append(reason, "Its trades were not audited.");
    return reason->len == 0;
}

/* The mean return shrinks to that share, and the risk stays. */
static bool is_sure_with_share(const Result *result, Sharpe sharpe, double share)
{
    sharpe.annual *= share;
    return sharpe_deflated(&sharpe, (double)result->trials) >= JUDGEMENT_CONFIDENCE;
}

static bool was_checked_enough(const Result *result, GString *reason)
{
    const ResultCoverage *coverage = result->lookahead_coverage;
    const char *unit = result->portfolio ? "rebalances" : "bars";
    if (!coverage) {
        if (judgement_awaits_check(result))
            g_string_printf(reason, "Only a sample of its %s was checked for look-ahead.", unit);
        return false;
    }
    /* A portfolio's other bars are only ever sampled. */
    int bars = (int)(coverage->order_bars + (result->portfolio ? 0 : coverage->other_bars));
    int checked = (int)(coverage->order_bars_checked +
                        (result->portfolio ? 0 : coverage->other_bars_checked));
    double share = coverage->net_profit_pct / 100;
    bool is_enough = share >= 1 || (is_sure_with_share(result, result->luck.sharpe, share) &&
                                    is_sure_with_share(result, result->luck.beyond_market, share));
    if (checked == bars) {
        g_string_printf(reason, "Every %s was checked for look-ahead.",
                        result->portfolio ? "rebalance" : "bar");
        return is_enough;
    }
    g_string_printf(reason, "The look-ahead check covered %d of %d %s, with %.0f%% of the %s",
                    checked, bars, unit, floor(coverage->profit_pct),
                    result->portfolio ? "winning ones' profit" : "winning trades' profit");
    g_string_append(reason, !is_enough  ? "; the rest could explain the result. To give it more "
                                          "time, raise RBI_LIMIT_LOOKAHEAD."
                            : share < 1 ? "; the result stands without the rest."
                                        : ".");
    return is_enough;
}

/* What a valid result must pass to be worth watching. */
static const struct {
    bool (*passes)(const Result *result, GString *reason);
    const char *failure;
    bool is_final; /* after this failure the later rules have nothing to add */
} RULES[] = {
    {is_as_written, "this is not the strategy as written", false},
    {has_traded, "it made no trades", true},
    {outlasts_costs, "costs alone turn its profit into a loss", true},
    {has_profit, "it made no profit", true},
    {has_enough_history, "the data is too short to judge by", true},
    {has_sure_sharpe, "luck could explain its profit", false},
    {earns_beyond_market, "the market's own move could explain its profit", false},
    {beats_random_timing, "the same trades at random times often do as well", false},
    {picks_or_times, "neither its picks nor its timing beat chance", false},
    {survives_resampling, "luck could explain its profit", false},
    {outlasts_best_period, "all its profit comes from one period", false},
    {outlasts_best_stretch, "all its lead over the market comes from one stretch", false},
    {survives_costs, "slightly higher costs would take all its profit", false},
    {was_checked, "its figures look good, but a check was skipped", true},
    {was_checked_enough, "its figures look good, but too little of it was checked for look-ahead",
     false},
};

Judgement *judgement_of_faults(const Result *result)
{
    /* The reason stands in for a missing warning. */
    const struct {
        const char *warning;
        bool has_failed;
        const char *clause, *reason;
    } faults[] = {
        {"lookahead", g_strcmp0(result->checks.lookahead, "fail") == 0,
         "it uses prices from the future, so its figures mean nothing",
         "It failed the look-ahead check."},
        {"audit", g_strcmp0(result->checks.audit, "fail") == 0,
         "its trades or equity do not agree with the bars", "It failed the audit."},
        {"not_repeatable", find_warning(result, "not_repeatable") != NULL,
         "it trades differently each time it runs", ""},
    };
    Judgement *verdict = NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(faults); i++) {
        if (!faults[i].has_failed)
            continue;
        verdict = verdict ?: judgement_new(GRADE_INVALID, "Invalid", faults[i].clause);
        judgement_add_reason(verdict, find_warning(result, faults[i].warning) ?: faults[i].reason);
    }
    return verdict;
}

/* Where the returns leave a doubt, says why a slow rule's often do. */
static void note_few_bets(Reasons *reasons, const Result *result)
{
    double bets = result->luck.trades.bets;
    if (!(bets < FEW_BETS) || isnan(result->luck.beyond_market.annual) ||
        is_sure_with_share(result, result->luck.beyond_market, 1))
        return;
    g_string_printf(
        reasons->reason,
        "It made %.0f separate bet%s, and with so few only a large edge stands out from "
        "luck. A longer history would tell more.",
        bets, bets == 1 ? "" : "s");
    reasons_note(reasons, false, "luck could explain its profit");
}

Judgement *judgement_of(const Result *result)
{
    Judgement *invalid = judgement_of_faults(result);
    if (invalid)
        return invalid;
    Reasons reasons =
        reasons_start("neither luck nor the market's own move is likely to explain its profit");
    for (gsize i = 0; i < G_N_ELEMENTS(RULES); i++)
        if (!reasons_note(&reasons, RULES[i].passes(result, reasons.reason), RULES[i].failure) &&
            RULES[i].is_final)
            return reasons_end(&reasons, 0, NULL);
    note_few_bets(&reasons, result);
    return reasons_end(&reasons, result->trials, result->trials_counted);
}

void judgement_add_thresholds(Result *result)
{
    result->thresholds = result->thresholds ?: g_new0(Thresholds, 1);
    result->thresholds->confidence = JUDGEMENT_CONFIDENCE;
    result->thresholds->break_even_commission = needed_break_even(result);
}

Result judgement_as_checked(const Result *result)
{
    static char pass[] = "pass";
    static ResultCoverage whole = {100, .net_profit_pct = 100};
    Result checked = *result;
    checked.checks.lookahead = checked.checks.lookahead ?: pass;
    checked.checks.audit = checked.checks.audit ?: pass;
    checked.lookahead_coverage = checked.lookahead_coverage ?: &whole;
    return checked;
}

bool judgement_awaits_check(const Result *result)
{
    Result checked = judgement_as_checked(result);
    g_autoptr(Judgement) verdict = judgement_of(&checked);
    return judgement_is(verdict, GRADE_WORTH_WATCHING);
}
