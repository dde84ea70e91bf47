/* One entry of a run's "results": a backtest's figures, the checks on them, and what they are
 * worth. web/api/schemas.txt describes the keys. */
#pragma once

#include "results/fit.h"
#include "results/luck/luck.h"
#include "results/metrics/table.h"

// clang-format off
/* Money. The last two were received, and the others paid. */
#define RESULT_COSTS(_) _(NUMBER, commission) _(NUMBER, spread) _(NUMBER, slippage) _(NUMBER, borrow) \
    _(NUMBER, funding) _(NUMBER, interest) _(NUMBER, dividends)
JSON_STRUCT(ResultCosts, result_costs, RESULT_COSTS)

#define RESULT_ORDERS(_) _(WHOLE, placed) _(WHOLE, filled) _(WHOLE, cancelled) _(WHOLE, trimmed) \
    _(FLAG, as_written) _(NUMBER, leverage_needed)
JSON_STRUCT(ResultOrders, result_orders, RESULT_ORDERS)

#define RESULT_CORRECTION(_) _(TEXT, kind) _(COUNT, count) _(TEXT, first) _(TEXT, message)
JSON_STRUCT(ResultCorrection, result_correction, RESULT_CORRECTION)

/* Each is "pass", "fail" or "skipped". */
#define RESULT_CHECKS(_) _(TEXT, lookahead) _(TEXT, audit)
JSON_STRUCT(ResultChecks, result_checks, RESULT_CHECKS)

/* How far the look-ahead check of every bar went. */
#define RESULT_COVERAGE(_) _(NUMBER, profit_pct) _(NUMBER, net_profit_pct) _(COUNT, order_bars) \
    _(COUNT, order_bars_checked) _(COUNT, other_bars) _(COUNT, other_bars_checked)
JSON_STRUCT(ResultCoverage, result_coverage, RESULT_COVERAGE)

/* What the verdict asks for: a confidence in each test of luck, and a break-even commission. */
#define THRESHOLDS(_) _(NUMBER, confidence) _(NUMBER, break_even_commission)
JSON_STRUCT(Thresholds, thresholds, THRESHOLDS)

/* The sentence starts with the grade in words: "No evidence of an edge: it lost money." */
#define JUDGEMENT(_) _(TEXT, grade) _(TEXT, sentence) _(JSON, reasons)
JSON_STRUCT(Judgement, judgement, JUDGEMENT)

/* Of the bars after the warm-up. Exposure and turnover are shares of the equity, and turnover counts
 * purchases and sales. The benchmark is the one that the user named, if any. */
#define RESULT_PORTFOLIO(_) _(COUNT, instruments) _(COUNT, rebalances) _(COUNT, delisted) _(TEXT, benchmark) \
    _(NUMBER, mean_holdings) _(NUMBER, turnover_annual_pct) \
    _(NUMBER, gross_exposure_pct) _(NUMBER, net_exposure_pct) _(NUMBER, max_gross_exposure_pct)
JSON_STRUCT(ResultPortfolio, result_portfolio, RESULT_PORTFOLIO)

#define RESULT(_) \
    _(COUNT, number) _(COUNT, attempt) _(TEXT, code_sha256) _(TEXT, created) _(TEXT, schedule) \
    _(TEXT, data) _(TEXT, data_sha256) _(TEXT, tested_sha256) /* of the script's own bars */ \
    _(COUNT, bars) _(COUNT, warmup_bars) _(TEXT, start) _(TEXT, end) \
    _(TEXT, timezone) _(TEXT, calendar) \
    _(TEXT, engine) _(TEXT, strategy) _(JSON, params) _(JSON, settings) _(TEXT, rules) \
    _(PART, metrics, Metrics) _(PART, buy_hold, Metrics) \
    _(MAYBE, orders, ResultOrders) _(MAYBE, costs, ResultCosts) _(NUMBER, return_before_costs_pct) \
    _(LIST, corrections, ResultCorrection) _(JSON, instruments) _(MAYBE, portfolio, ResultPortfolio) \
    _(PART, checks, ResultChecks) _(MAYBE, lookahead_coverage, ResultCoverage) _(JSON, warnings) \
    _(MAYBE, fit, Fit) _(MAYBE, replication, Replication) \
    _(PART, luck, Luck) _(COUNT, trials) _(JSON, trials_counted) \
    _(MAYBE, thresholds, Thresholds) _(MAYBE, verdict, Judgement) _(JSON, indicators) \
    _(NUMBER, backtest_seconds) _(NUMBER, strategy_seconds) \
    _(JSON, runtime) _(JSON, limits) _(TEXT, sandbox) _(TEXT, worker)
JSON_STRUCT(Result, result, RESULT)
// clang-format on

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Judgement, judgement_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Result, result_free)

/* Reads the result of any release, and fills in what an earlier one's implies. `object` may be
 * NULL. Free with result_free(). */
Result *result_read(const json_t *object);

/* Whether the library's rules filled its orders, uncorrected. */
bool result_is_librarys(const Result *result);

/* The hash of the bars that it was tested on: the script's own, if it made any. */
const char *result_tested_sha256(const Result *result);

/* `verdict` may be NULL. */
bool judgement_is(const Judgement *verdict, const char *grade);
