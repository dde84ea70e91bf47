#include "pipeline/backtest/result.h"

#include <string.h>

#include "base/elapsed.h"
#include "execute/harness/python.h"
#include "pipeline/backtest/checks.h"
#include "pipeline/backtest/fills.h"
#include "pipeline/backtest/no_trades.h"
#include "pipeline/run/files.h"
#include "results/ledger_csv.h"
#include "results/luck/luck.h"
#include "results/metrics/metrics.h"
#include "results/verdict/judgement.h"

static void warn_of_ruin(Warnings *warnings, const Bars *bars, const Ledger *ledger)
{
    gsize bar = 0;
    while (ledger->equity[bar] > 0)
        bar++;
    g_autofree char *time = bar_time_describe(bars->time[bar]);
    warnings_add(warnings, "ruin", "the account was wiped out on %s, and trading stopped", time);
}

static Warnings *find_warnings(const json_t *plan, const Bars *given, const Backtest *backtest)
{
    const Bars *bars = backtest->own_bars ?: given;
    Warnings *warnings = warnings_new();
    json_array_extend(warnings, json_object_get(plan, "warnings"));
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
    return warnings;
}

static bool is_plotted(const json_t *series)
{
    return json_is_true(json_object_get(series, "plot"));
}

static json_t *list_indicators(const Backtest *backtest)
{
    json_t *indicators = json_array(), *series;
    gsize i;
    json_array_foreach (backtest->series.list, i, series) {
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
    gsize row;
    json_t *series;
    json_array_foreach (backtest->series.list, row, series) {
        bool is_price = json_is_true(json_object_get(series, "overlay"));
        double unit = is_price ? backtest->unit : 1;
        gsize count = is_plotted(series) ? bars->count : 0;
        for (gsize i = 0; i < count; i++) {
            double value = backtest->series.values[row * bars->count + i] / unit;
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
    {NULL},
};

/* Another machine that ran it names itself, and its own runtime and limits. */
static void add_origin(json_t *result, const json_t *plan, const BacktestJob *job,
                       const Backtest *backtest)
{
    g_autofree char *hash = sha256_hex(job->code, strlen(job->code));
    json_object_update_new(
        result, json_pack("{s:O, s:s, s:o, s:o?, s:o}", "attempt", json_object_get(plan, "attempt"),
                          "code_sha256", hash, "created", run_time_now(), "runtime",
                          python_versions(NULL), "limits", limits_to_json(&job->limits)));
    if (backtest->worker)
        json_object_update(result, backtest->worker);
}

json_t *result_build(const json_t *plan, const BacktestJob *job, const Backtest *backtest,
                     GError **error)
{
    g_autoptr(Warnings) warnings = find_warnings(plan, job->bars, backtest);
    json_t *checks = checks_run(job, backtest, warnings, error);
    if (!checks)
        return NULL;
    const Bars *bars = backtest->own_bars ?: job->bars;
    const Ledger *ledger = &backtest->ledger;
    gint64 started = g_get_monotonic_time();
    json_t *metrics = metrics_compute(bars, ledger);
    double seconds = backtest->seconds + seconds_since(started);

    json_t *result = json_object();
    json_object_set(result, "data", json_object_get(plan, "data"));
    json_object_set(result, "data_sha256", json_object_get(plan, "data_sha256"));
    json_object_set_new(result, "bars", json_integer((json_int_t)bars->count));
    json_object_set_new(result, "warmup_bars", json_integer((json_int_t)ledger->warmup_bars));
    json_object_set_new(result, "start", bar_time_to_json(bars->time[0]));
    json_object_set_new(result, "end", bar_time_to_json(bars->time[bars->count - 1]));
    bool is_native = job->engine == ENGINE_NATIVE;
    json_object_set_new(result, "engine", json_string(is_native ? "native" : "reference"));
    json_object_set_new(result, "strategy", json_string(backtest->strategy));
    json_object_set(result, "params", backtest->params);
    json_object_set(result, "settings", backtest->settings);
    json_object_set_new(result, "metrics", metrics);
    json_object_set_new(result, "buy_hold", metrics_of_holding(bars, ledger));
    fills_describe(result, bars, backtest);
    json_object_set_new(result, "checks", checks);
    json_object_set(result, "warnings", warnings);
    json_object_set_new(result, "luck", luck_assess(bars, ledger));
    json_object_set_new(result, "indicators", list_indicators(backtest));
    json_object_set_new(result, "backtest_seconds", json_real(seconds));
    json_object_set_new(result, "strategy_seconds", json_number_or_null(backtest->own_seconds));
    add_origin(result, plan, job, backtest);
    return result;
}

void result_judge(json_t *result, json_int_t trials)
{
    json_object_set_new(result, "trials", json_integer(trials));
    json_object_set_new(result, "verdict", judgement_of(result));
}

bool result_finish(json_t *result, const BacktestJob *job, const Backtest *backtest,
                   json_int_t trials, GByteArray *memo, GError **error)
{
    result_judge(result, trials);
    if (!judgement_awaits_check(result))
        return true;
    if (!checks_deepen(result, job, backtest, memo, error))
        return false;
    result_judge(result, trials);
    return true;
}
