#include "web/report_series.h"

#include <string.h>

#include "base/file.h"
#include "pipeline/run/files.h"
#include "results/ledger_csv.h"
#include "results/metrics/buy_hold.h"
#include "web/packed_column.h"
#include "web/report_holdings.h"

#define MOST_PORTFOLIO_TRADES 50000

enum {
    INDICATOR_DIGITS = 6,
    PRICE_DIGITS = 8,
    MONEY_DIGITS = 10,
    ALL_DIGITS = 15
};

static json_t *pack_bars(const Bars *bars)
{
    static const char *const KEYS[STANDARD_COLUMNS] = {"open", "high", "low", "close", "volume"};
    g_autofree double *times = g_new(double, bars->count);
    for (gsize i = 0; i < bars->count; i++)
        times[i] = (double)bars->time[i] / 1e6;
    json_t *packed = json_pack("{s:o}", "time", packed_column(times, bars->count, ALL_DIGITS));
    for (Column column = 0; column < STANDARD_COLUMNS; column++)
        if (!bars->universe || column == COLUMN_CLOSE)
            json_object_set_new(packed, KEYS[column],
                                packed_column(bars->columns[column], bars->count, PRICE_DIGITS));
    return packed;
}

/* Returns the end of the line before its last `most` rows. */
static const char *skip_to_last(const char *csv, gsize most)
{
    const char *at = csv + strlen(csv);
    for (gsize ends = 0; at > csv && ends <= most;)
        ends += *--at == '\n';
    return at;
}

/* `portfolio` is the bars of a portfolio whose trades these are, or NULL. */
static bool pack_table(json_t *into, const Run *run, Name name, const Bars *portfolio,
                       GError **error)
{
    g_autoptr(GBytes) table = run_read(run, name.path, error);
    if (!table)
        return false;
    const char *csv = bytes_text(table);
    g_autofree char *header = g_strndup(csv, strcspn(csv, "\n"));
    g_auto(GStrv) names = g_strsplit(header, ",", -1);
    if (portfolio)
        csv = skip_to_last(csv, MOST_PORTFOLIO_TRADES);
    for (guint column = 0; names[column]; column++) {
        if (g_str_has_suffix(names[column], "time")) /* the bars have the times */
            continue;
        if (portfolio && g_str_equal(names[column], "symbol")) {
            json_object_set_new(into, "symbol", report_trade_instruments(csv, column, portfolio));
            continue;
        }
        g_autoptr(GArray) values = ledger_csv_column(csv, column);
        json_object_set_new(into, names[column],
                            packed_column((double *)values->data, values->len, MONEY_DIGITS));
    }
    return true;
}

/* The charts are worth drawing without them, and the provenance names a file that has changed. */
static json_t *pack_indicators(const Run *run, const Result *result, gsize bar_count)
{
    json_t *packed = json_array();
    gsize count = json_array_size(result->indicators);
    Name name = result_file(result->number, FILE_INDICATORS);
    g_autoptr(GBytes) rows = run_read(run, name.path, NULL);
    if (!rows || g_bytes_get_size(rows) != count * bar_count * sizeof(double))
        return packed;
    const double *values = g_bytes_get_data(rows, NULL);
    for (gsize i = 0; i < count; i++)
        json_array_append_new(packed,
                              packed_column(values + i * bar_count, bar_count, INDICATOR_DIGITS));
    return packed;
}

double *report_holding(const Bars *bars, const Result *result)
{
    return holding_values(bars, &(Ledger){.is_librarys = result_is_librarys(result)});
}

static json_t *pack_result(const Run *run, const Result *result, GError **error)
{
    g_autoptr(Bars) bars = run_load_bars(run, result_tested_sha256(result), error);
    if (!bars)
        return NULL;
    gsize number = result->number;
    g_autoptr(json_t) columns = pack_bars(bars), trades = json_object();
    g_autofree double *holding = report_holding(bars, result);
    if (bars->universe || holding[bars->count - 1] != bars->columns[COLUMN_CLOSE][bars->count - 1])
        json_object_set_new(columns, "holding", packed_column(holding, bars->count, PRICE_DIGITS));
    if (!pack_table(columns, run, result_file(number, FILE_EQUITY), NULL, error) ||
        !pack_table(trades, run, result_file(number, FILE_TRADES), bars->universe ? bars : NULL,
                    error))
        return NULL;
    json_t *holdings = bars->universe ? report_holdings(run, result, bars, error) : NULL;
    if (bars->universe && !holdings)
        return NULL;
    return json_pack("{s:o*, s:O, s:O, s:o}", "holdings", holdings, "bars", columns, "trades",
                     trades, "indicators", pack_indicators(run, result, bars->count));
}

json_t *report_series(const Run *run, const Result *result)
{
    g_autoptr(GError) error = NULL;
    return pack_result(run, result, &error)
               ?: json_pack("{s:o}", "problem", json_clean_string(error->message));
}
