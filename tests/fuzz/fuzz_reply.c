/* What leaves the sandbox, and all that is computed from it.
 *
 * The first line names the job's detail: "ledger", "orders" or "all", in capitals for the native
 * engine. The second is the reply's header. The numbers after it are written as words, which people
 * can read and a fuzzer can vary: 1.5 is a double, 1.5*8 is eight of them, @60 is a time in
 * seconds, and any other word is itself.
 */

#include <math.h>

#include "base/grades.h"
#include "base/message.h"
#include "execute/harness/false_future.h"
#include "execute/harness/reply.h"
#include "pipeline/backtest/fills.h"
#include "pipeline/backtest/no_trades.h"
#include "results/luck/luck.h"
#include "results/metrics/metrics.h"
#include "results/verdict/judgement.h"
#include "tests/fuzz/fuzz.h"

#define BAR_COUNT 8
#define MOST_REPEATS 400

static void append_word(GString *reply, const char *word)
{
    char *end = NULL;
    if (*word == '@') {
        guint64 time = g_ascii_strtoull(word + 1, NULL, 10) * NANOSECONDS_PER_SECOND;
        g_string_append_len(reply, (const char *)&time, sizeof time);
        return;
    }
    double value = g_ascii_strtod(word, &end);
    guint64 repeats = *end == '*' ? g_ascii_strtoull(end + 1, NULL, 10) : 1;
    if (end == word)
        g_string_append(reply, word);
    for (guint64 i = 0; end > word && i < MIN(repeats, MOST_REPEATS); i++)
        g_string_append_len(reply, (const char *)&value, sizeof value);
}

static GBytes *spell_out(GBytes *text)
{
    g_autoptr(GBytes) numbers = NULL;
    g_autofree char *header = input_split(text, &numbers);
    GString *reply = g_string_append_c(g_string_new(header), '\n');
    g_auto(GStrv) words = g_strsplit_set(bytes_text(numbers), " \n", -1);
    for (char **word = words; *word; word++)
        append_word(reply, *word);
    return g_string_free_to_bytes(reply);
}

/* Day N opens at 100 + N, and closes 1 higher. */
static Bars *make_bars(void)
{
    Bars *bars = bars_new();
    for (int day = 0; day < BAR_COUNT; day++)
        bars_append(bars, day * NANOSECONDS_PER_DAY,
                    (double[]){100 + day, 102 + day, 99 + day, 101 + day, 1000});
    return bars;
}

static void require_within(double value, double least, double most)
{
    require(!isfinite(value) || (value >= least && value <= most));
}

static void assess(const BacktestJob *job, const Backtest *backtest)
{
    const Bars *bars = backtest->own_bars ?: job->bars;
    const Ledger *ledger = &backtest->ledger;
    g_autoptr(Warnings) warnings = warnings_new();
    warn_of_no_trades(warnings, bars, backtest);
    fills_warn_of_cancelled(warnings, backtest);
    const char *audit = fills_audit(job, backtest, warnings);
    require_warnings(warnings);
    g_autoptr(Result) result = g_new(Result, 1);
    *result = (Result){.metrics = metrics_compute(bars, ledger),
                       .buy_hold = metrics_of_holding(bars, ledger),
                       .luck = luck_assess(bars, ledger),
                       .checks = {g_strdup("pass"), .audit = g_strdup(audit)},
                       .warnings = json_incref(warnings)};
    fills_describe(result, bars, backtest);
    g_autoptr(json_t) stored = result_to_json(result);
    g_autoptr(Result) read = result_read(stored);
    require(read->costs);

    require(read->metrics.trades == (double)ledger->trade_count);
    require_within(read->metrics.max_drawdown_pct, -100, 0);
    require_within(read->metrics.win_rate_pct, 0, 100);
    require_within(read->metrics.return_pct, -100, INFINITY);
    require_within(read->luck.sharpe.probability, 0, 1);
    require_within(read->luck.random_timing.p_value, 0, 1);

    g_autoptr(Judgement) verdict = judgement_of(read);
    require_clean(verdict->sentence);
    require(g_str_equal(audit, "pass") || judgement_is(verdict, GRADE_INVALID));
}

FUZZ(reply)
{
    g_autoptr(GBytes) text = NULL;
    g_autofree char *detail = input_split(input, &text);
    g_autoptr(GBytes) reply = spell_out(text);
    g_autoptr(Bars) bars = make_bars();
    BacktestJob job = {.code = "one\ntwo\n", .bars = bars, .limits = limits_default()};
    char initial = g_ascii_tolower(*detail);
    job.engine = initial == *detail ? ENGINE_REFERENCE : ENGINE_NATIVE;
    job.detail = initial == 'l' ? DETAIL_LEDGER : initial == 'o' ? DETAIL_ORDERS : DETAIL_ALL;

    g_autoptr(GError) error = NULL;
    g_autoptr(Backtest) backtest = reply_parse(reply, &job, &error);
    require(!backtest != !error);
    require_clean(backtest ? backtest->strategy : "");
    g_autofree char *clean = error ? message_clean(error->message) : NULL; /* it may name a flag */
    require(!error || g_str_equal(error->message, clean));
    if (backtest && backtest->own_bars)
        require_bars(backtest->own_bars);
    for (gsize i = 0; backtest && backtest->own_bars && i < backtest->own_bars->count; i++)
        require(false_future_start(bars, backtest->own_bars, i) <= BAR_COUNT);
    if (backtest && job.detail != DETAIL_ORDERS)
        assess(&job, backtest);
}
