/* A result's equity curve, thinned for a chart. */
#include <string.h>

#include "base/file.h"
#include "pipeline/export/export.h"
#include "pipeline/run/document.h"
#include "pipeline/run/files.h"
#include "results/ledger_csv.h"
#include "web/report_series.h"
#include "web/work/tasks.h"

#define DEFAULT_POINTS 1000
#define NANOSECONDS_PER_MILLISECOND 1000000

/* The file has a row "time,equity" for each bar. */
static double *read_equity(const Run *run, const Result *result, gsize count, GError **error)
{
    Name name = result_file(result->number, FILE_EQUITY);
    g_autoptr(GBytes) table = run_read(run, name.path, error);
    if (!table)
        return NULL;
    g_autoptr(GArray) equity = ledger_csv_column(bytes_text(table), 1);
    return equity->len >= count
               ? g_array_steal(equity, NULL)
               : error_null(error, ERROR_UNAVAILABLE, "%s does not match its bars\nrerun the run",
                            name.path);
}

/* Keeping each stretch's extremes keeps the peaks and the drawdowns in the picture. */
static bool *choose_bars(const double *equity, gsize count, gsize most)
{
    bool *is_kept = g_new0(bool, count);
    gsize stretches = count <= most ? count : (most - 2) / 2;
    for (gsize stretch = 0; stretch < stretches; stretch++) {
        gsize low = stretch * count / stretches, high = low;
        for (gsize i = low; i < (stretch + 1) * count / stretches; i++) {
            low = equity[i] < equity[low] ? i : low;
            high = equity[i] > equity[high] ? i : high;
        }
        is_kept[low] = is_kept[high] = true;
    }
    is_kept[0] = is_kept[count - 1] = true;
    return is_kept;
}

GBytes *task_equity(const TaskCall *call, GError **error)
{
    g_autofree char *number = task_result_number(call);
    g_autoptr(json_t) document = run_document(call->run);
    g_autoptr(Result) result = export_choose_result(document, number, error);
    g_autoptr(Bars) bars =
        result ? run_load_bars(call->run, result_tested_sha256(result), error) : NULL;
    g_autofree double *equity = bars ? read_equity(call->run, result, bars->count, error) : NULL;
    if (!equity)
        return NULL;

    g_autofree bool *is_kept =
        choose_bars(equity, bars->count, json_get_integer(call->input, "points") ?: DEFAULT_POINTS);
    json_t *times = json_array(), *values = json_array(), *closes = json_array();
    json_t *held = json_array();
    g_autofree double *holding = report_holding(bars, result);
    for (gsize i = 0; i < bars->count; i++) {
        if (!is_kept[i])
            continue;
        json_array_append_new(times, json_integer(bars->time[i] / NANOSECONDS_PER_MILLISECOND));
        json_array_append_new(values, json_number_or_null(equity[i]));
        json_array_append_new(closes, json_number_or_null(bars->columns[COLUMN_CLOSE][i]));
        json_array_append_new(held, json_number_or_null(holding[i]));
    }
    return task_output(json_pack("{s:s, s:I, s:s, s:I, s:o, s:o, s:o, s:o}", "run", call->run->id,
                                 "result", (json_int_t)result->number, "data", result->data, "bars",
                                 (json_int_t)bars->count, "time", times, "equity", values, "close",
                                 closes, "holding", held));
}
