#include "pipeline/backtest/build_result.h"

#include <string.h>

#include "base/config.h"
#include "base/elapsed.h"
#include "execute/harness/python.h"
#include "execute/lookahead/lookahead.h"
#include "execute/lookahead/priority.h"
#include "market/exchange.h"
#include "pipeline/backtest/fills.h"
#include "pipeline/backtest/holdings.h"
#include "pipeline/backtest/no_trades.h"
#include "pipeline/run/files.h"
#include "results/ledger_csv.h"
#include "results/metrics/metrics.h"
#include "results/verdict/cautions.h"
#include "results/verdict/judgement.h"

static void warn_of_ruin(Warnings *warnings, const Bars *bars, const Ledger *ledger)
{
    gsize bar = 0;
    while (ledger->equity[bar] > 0)
        bar++;
    warnings_add(warnings, "ruin", "the account was wiped out on %s, and trading stopped",
                 BAR_AT(bars, bar));
}

static Warnings *find_warnings(const Plan *plan, const Bars *given, const Backtest *backtest)
{
    const Bars *bars = backtest->own_bars ?: given;
    Warnings *warnings = warnings_new();
    json_array_extend(warnings, plan->warnings);
    if (backtest->fallback)
        warnings_add(warnings, "engine_fallback",
                     "the bars ran in Python, which is slower, because %s", backtest->fallback);
    if (bars != given)
        warnings_add(warnings, "bars_changed",
                     "the script made %zu bars of its own from the %zu, and was tested on those",
                     bars->count, given->count);
    if (backtest->ledger.trade_count == 0)
        warn_of_no_trades(warnings, bars, backtest);
    else
        fills_warn_of_cancelled(warnings, backtest);
    if (backtest->ledger.equity[bars->count - 1] == 0)
        warn_of_ruin(warnings, bars, &backtest->ledger);
    if (bars->universe)
        holdings_warn(warnings, bars, backtest);
    cautions_find(warnings, given, bars, &backtest->ledger);
    return warnings;
}

static bool is_plotted(const json_t *series)
{
    return json_get_flag(series, "plot");
}

static json_t *list_indicators(const Backtest *backtest)
{
    json_t *indicators = json_array();
    FOR_EACH_ITEM (series, backtest->series.list) {
        g_autoptr(json_t) copy = json_copy(series);
        json_object_del(copy, "plot");
        if (is_plotted(series))
            json_array_append(indicators, copy);
    }
    return indicators;
}

/* A row of values for each of the result's "indicators". */
static GBytes *make_indicators(const Bars *bars, const Backtest *backtest)
{
    GByteArray *values = g_byte_array_new();
    FOR_EACH_ITEM (series, backtest->series.list) {
        bool is_price = json_get_flag(series, "overlay");
        double unit = is_price ? backtest->unit : 1;
        gsize count = is_plotted(series) ? bars->count : 0;
        for (gsize i = 0; i < count; i++) {
            double value = backtest->series.values[series_index * bars->count + i] / unit;
            g_byte_array_append(values, (const guint8 *)&value, sizeof value);
        }
    }
    return g_byte_array_free_to_bytes(values);
}

static GBytes *make_trades(const Bars *bars, const Backtest *backtest)
{
    return trades_to_csv(bars, &backtest->ledger);
}

static GBytes *make_equity(const Bars *bars, const Backtest *backtest)
{
    return equity_to_csv(bars, &backtest->ledger);
}

const ResultFile RESULT_FILES[] = {
    {FILE_TRADES, make_trades},
    {FILE_EQUITY, make_equity},
    {FILE_INDICATORS, make_indicators},
    {FILE_WEIGHTS, holdings_make_weights},
    {FILE_EXPOSURE, holdings_make_exposure},
    {NULL},
};

static bool checks_run(Result *result, const BacktestJob *job, const Backtest *backtest,
                       GError **error)
{
    set_text(&result->checks.lookahead, lookahead_check(job, backtest, result->warnings, error));
    if (result->checks.lookahead)
        set_text(&result->checks.audit, fills_audit(job, backtest, result->warnings));
    return result->checks.lookahead != NULL;
}

bool checks_read_limit(double *seconds, GError **error)
{
    return config_read("RBI_LIMIT_LOOKAHEAD", seconds, error);
}

/* For a result that would be worth watching. */
static bool checks_deepen(Result *result, const BacktestJob *job, const Backtest *backtest,
                          GByteArray *memo, GError **error)
{
    double seconds;
    if (!checks_read_limit(&seconds, error))
        return false;
    Coverage coverage;
    const char *outcome =
        lookahead_check_all(job, backtest, seconds, memo, &coverage, result->warnings, error);
    if (!outcome)
        return false;
    set_text(&result->checks.lookahead, outcome);
    ResultCoverage reached = {
        100 * coverage.profit,       100 * coverage.net_profit,
        (gint64)coverage.order_bars, (gint64)coverage.order_bars_checked,
        (gint64)coverage.other_bars, .other_bars_checked = (gint64)coverage.other_bars_checked};
    if (g_str_equal(outcome, "pass"))
        result->lookahead_coverage = g_memdup2(&reached, sizeof reached);
    return true;
}

/* Another machine that ran it names itself, and its own runtime and limits. */
static void add_origin(Result *result, const BacktestJob *job, const Backtest *backtest)
{
    const json_t *worker = backtest->worker;
    result->code_sha256 = sha256_hex(job->code, strlen(job->code));
    result->created = run_time_text();
    result->sandbox = g_strdup(kernel_name(backtest->kernel));
    result->worker = g_strdup(json_get_string(worker, "worker"));
    result->runtime = json_incref(json_object_get(worker, "runtime")) ?: python_versions(NULL) ?: json_null();
    result->limits = json_incref(json_object_get(worker, "limits")) ?: limits_to_json(&job->limits);
}

Result *result_build(const Plan *plan, const BacktestJob *job, const Backtest *backtest,
                     GError **error)
{
    const Bars *bars = backtest->own_bars ?: job->bars;
    const Ledger *ledger = &backtest->ledger;
    const Exchange *exchange = exchange_of(job->bars);
    g_autoptr(Result) result = g_new(Result, 1);
    *result = (Result){
        .attempt = plan->attempt,
        .data = g_strdup(plan->data),
        .data_sha256 = g_strdup(plan->data_sha256),
        .bars = (gint64)bars->count,
        .warmup_bars = (gint64)ledger->warmup_bars,
        .start = bar_time_format(bars->time[0]),
        .end = bar_time_format(bars->time[bars->count - 1]),
        .timezone = g_strdup(clock_zone_name(&bars->clock)),
        .calendar = g_strdup(exchange ? exchange->name : NULL),
        .engine = g_strdup(job->engine == ENGINE_NATIVE ? "native" : "reference"),
        .strategy = g_strdup(backtest->strategy),
        .params = json_incref(backtest->params),
        .settings = json_incref(backtest->settings),
        .warnings = find_warnings(plan, job->bars, backtest),
        .fit = plan->fit ? fit_copy(plan->fit) : NULL,
        .indicators = list_indicators(backtest),
        .strategy_seconds = backtest->own_seconds,
    };
    if (!checks_run(result, job, backtest, error))
        return NULL;
    gint64 started = g_get_monotonic_time();
    result->metrics = metrics_compute(bars, ledger);
    result->backtest_seconds = backtest->seconds + seconds_since(started);
    result->buy_hold = metrics_of_holding(bars, ledger);
    result->luck = luck_assess(bars, ledger);
    fills_describe(result, bars, backtest);
    if (bars->universe)
        holdings_describe(result, bars, ledger, json_get_string(plan->sources, "benchmark"));
    add_origin(result, job, backtest);
    /* JSON has no infinity, and a new result must be judged as a stored one is. */
    g_autoptr(json_t) stored = result_to_json(result);
    return result_read(stored);
}

void result_judge(Result *result, gint64 trials)
{
    result->trials = trials;
    judgement_free(result->verdict);
    result->verdict = judgement_of(result);
    cautions_state(result->verdict, result->warnings);
    cautions_put_departures_first(result->verdict, result->fit);
    judgement_add_thresholds(result);
}

bool result_finish(Result *result, const BacktestJob *job, const Backtest *backtest, gint64 trials,
                   GByteArray *memo, GError **error)
{
    result_judge(result, trials);
    if (!judgement_awaits_check(result))
        return true;
    if (!checks_deepen(result, job, backtest, memo, error))
        return false;
    result_judge(result, trials);
    return true;
}
