#include "pipeline/export/weights.h"

#include "pipeline/export/export.h"
#include "pipeline/run/files.h"
#include "results/ledger_csv.h"

bool stored_weights_read(StoredWeights *weights, const Run *run, const Result *result,
                         const Bars *bars, GError **error)
{
    Name name = result_file(result->number, FILE_WEIGHTS);
    if (!(weights->file = run_read(run, name.path, error)))
        return false;
    weights->instruments = bars->universe ? universe_count(bars->universe) : 0;
    gsize size = g_bytes_get_size(weights->file), row = (weights->instruments + 1) * sizeof(double);
    weights->count = size / row;
    bool fits = bars->universe && size % row == 0;
    for (gsize i = 0; fits && i < weights->count; i++) {
        double bar = stored_weights_row(weights, i)[-1];
        fits = bar >= -1 && bar < (double)bars->count;
    }
    return fits || error_set(error, ERROR_UNAVAILABLE, "%s does not match its bars\nrerun the run",
                             name.path);
}

GBytes *stored_weights_csv(const Run *run, const Result *result, GError **error)
{
    if (!result->portfolio)
        return error_null(error, ERROR_INPUT,
                          "result %d is of one instrument, and only a portfolio has weights\n"
                          "export its trades instead",
                          (int)result->number);
    g_autoptr(Bars) bars = run_load_bars(run, result->data_sha256 ?: "", error);
    g_auto(StoredWeights) weights = {0};
    if (!bars || !stored_weights_read(&weights, run, result, bars, error))
        return NULL;
    GString *csv = g_string_new("time");
    for (gsize i = 0; i < weights.instruments; i++)
        csv_append_text(g_string_append_c(csv, ','), universe_member(bars->universe, i)->symbol);
    for (gsize rebalance = 0; rebalance < weights.count; rebalance++) {
        gssize bar = stored_weights_bar(&weights, rebalance);
        const double *row = stored_weights_row(&weights, rebalance);
        g_autofree char *time =
            bar_time_format(bar < 0 ? bars->time[0] - NANOSECONDS_PER_DAY : bars->time[bar]);
        g_string_append(g_string_append_c(csv, '\n'), time);
        for (gsize i = 0; i < weights.instruments; i++)
            if (row[i] == 0)
                g_string_append(csv, ",0");
            else
                export_append_number(g_string_append_c(csv, ','), row[i]);
    }
    return g_string_free_to_bytes(g_string_append_c(csv, '\n'));
}
