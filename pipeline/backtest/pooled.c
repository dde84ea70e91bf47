#include "pipeline/backtest/pooled.h"

#include "base/file.h"
#include "base/grades.h"
#include "market/flow_columns.h"
#include "pipeline/run/files.h"
#include "results/ledger_csv.h"
#include "results/metrics/buy_hold.h"
#include "results/metrics/calendar.h"
#include "results/metrics/metrics.h"

/* The columns of a share's Bars, and of the pool's. Each starts at 1. */
enum {
    EQUITY = COLUMN_OPEN,
    DEPOSIT = COLUMN_HIGH,
    HELD = COLUMN_CLOSE,
    TRADING = COLUMN_VOLUME, /* but this is 0 in the warm-up */
};

static Bars *read_share(const Run *run, const Result *result)
{
    g_autoptr(Bars) bars = run_load_bars(run, result_tested_sha256(result), NULL);
    g_autoptr(GBytes) table = run_read(run, result_file(result->number, FILE_EQUITY).path, NULL);
    g_autoptr(GArray) column = table ? ledger_csv_column(bytes_text(table), 1) : NULL;
    if (!bars || !column || column->len != bars->count)
        return NULL;
    const double *equity = (double *)column->data, *rates = flow_find(bars, FLOW_CASH_RATE);
    g_autofree double *held =
        holding_values(bars, &(Ledger){.is_librarys = result_is_librarys(result)});
    double rate = json_number_value(json_object_get(result->settings, "cash_rate")), deposit = 1;
    gsize first = MIN((gsize)result->warmup_bars, bars->count - 1);
    Bars *share = bars_new();
    share->clock = bars->clock;
    for (gsize i = 0; i < bars->count; i++) {
        if (i > 0)
            deposit *= 1 + (rates ? rates[i - 1] : rate) *
                               ((double)bars->time[i] - (double)bars->time[i - 1]) /
                               NANOSECONDS_PER_DAY / 365;
        bars_append(share, bars->time[i],
                    (double[STANDARD_COLUMNS]){[EQUITY] = equity[i] / equity[0],
                                               [DEPOSIT] = deposit,
                                               [HELD] = held[MAX(i, first)] / held[first],
                                               [TRADING] = i >= first});
    }
    return share;
}

/* A date stands for its close, so shorter bars are taken at their day's last. The start then goes
 * to the day before. */
static void keep_days(Bars *share)
{
    gsize kept = 0;
    for (gsize i = 0; i < share->count; i++) {
        gint64 day = bars_day(share, i);
        bool is_last = i + 1 == share->count || bars_day(share, i + 1) != day;
        if (!is_last && i > 0)
            continue;
        bars_copy_row(share, i, kept);
        share->time[kept++] = (day - !is_last) * NANOSECONDS_PER_DAY;
    }
    share->count = kept;
    share->clock = (Clock){0};
}

static void align(const GPtrArray *shares)
{
    bool has_days = false;
    FOR_EACH_POINTER (const Bars, share, shares)
        has_days |= calendar_of(share).period >= NANOSECONDS_PER_DAY;
    for (guint i = 0; has_days && i < shares->len; i++)
        keep_days(shares->pdata[i]);
}

static Bars *add_up(const GPtrArray *shares)
{
    Bars *pool = bars_new();
    pool->clock = ((Bars *)shares->pdata[0])->clock;
    g_autofree gsize *next = g_new0(gsize, shares->len);
    for (;;) {
        gint64 time = G_MAXINT64;
        FOR_EACH_POINTER (const Bars, share, shares)
            if (next[share_index] < share->count)
                time = MIN(time, share->time[next[share_index]]);
        if (time == G_MAXINT64)
            return pool;
        double row[STANDARD_COLUMNS] = {0};
        FOR_EACH_POINTER (const Bars, share, shares) {
            gsize *seen = &next[share_index];
            *seen += *seen < share->count && share->time[*seen] == time;
            for (Column column = 0; column < STANDARD_COLUMNS; column++)
                row[column] +=
                    *seen ? share->columns[column][*seen - 1] : column != (Column)TRADING;
        }
        for (Column column = 0; column < STANDARD_COLUMNS; column++)
            row[column] /= shares->len;
        bars_append(pool, time, row);
    }
}

static json_t *measure(const Bars *pool)
{
    Ledger ledger = {.equity = pool->columns[EQUITY], .deposit = pool->columns[DEPOSIT]};
    while (ledger.warmup_bars + 2 < pool->count && pool->columns[TRADING][ledger.warmup_bars] == 0)
        ledger.warmup_bars++;
    Metrics metrics = metrics_compute(pool, &ledger);
    return json_pack("{s:o, s:o, s:o, s:o}", "return_pct", json_number_or_null(metrics.return_pct),
                     "buy_hold_return_pct", json_number_or_null(metrics.buy_hold_return_pct),
                     "max_drawdown_pct", json_number_or_null(metrics.max_drawdown_pct),
                     "sharpe_standard", json_number_or_null(metrics.sharpe_standard));
}

json_t *pooled_of_latest(const Run *run)
{
    gsize last = run->backtests->len, first = last ? (gsize)run_plan(run, last)->batch + 1 : 0;
    if (first >= last)
        return NULL;
    g_autoptr(GPtrArray) shares = g_ptr_array_new_with_free_func((GDestroyNotify)bars_free);
    g_autoptr(json_t) numbers = json_array();
    double trades = 0;
    bool has_invalid = false;
    for (gsize number = first; number <= last; number++) {
        g_autoptr(Result) result = run_read_result(run, number, NULL);
        Bars *share = result ? read_share(run, result) : NULL;
        if (!share)
            return NULL;
        g_ptr_array_add(shares, share);
        json_array_append_new(numbers, json_integer(result->number));
        trades += result->metrics.trades;
        has_invalid |= judgement_is(result->verdict, GRADE_INVALID);
    }
    align(shares);
    g_autoptr(Bars) pool = add_up(shares);
    json_t *metrics = measure(pool);
    json_object_set_new(metrics, "trades", json_integer((json_int_t)trades));
    return json_pack("{s:O, s:b, s:o}", "results", numbers, "has_invalid", has_invalid, "metrics",
                     metrics);
}
