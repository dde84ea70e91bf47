#include "web/report_holdings.h"

#include <string.h>

#include "pipeline/export/weights.h"
#include "pipeline/run/files.h"
#include "results/ledger_csv.h"
#include "web/packed_column.h"

#define MOST_NAMED 10 /* as many as report.css has colours */
#define DIGITS 6

typedef struct {
    gsize first, end; /* of its bars */
    double size;      /* its weights without their signs, added up over the bars */
    gsize column;     /* MOST_NAMED for one of the others */
} Holding;

/* The bars on which a weight is the latest, and its instrument is listed. */
static void find_span(const StoredWeights *weights, gsize rebalance, const Holding *holding,
                      gsize *from, gsize *to)
{
    *from = MAX((gsize)(stored_weights_bar(weights, rebalance) + 1), holding->first);
    *to = holding->end;
    if (rebalance + 1 < weights->count)
        *to = MIN(*to, (gsize)(stored_weights_bar(weights, rebalance + 1) + 1));
    *to = MAX(*to, *from);
}

static Holding *measure_holdings(const StoredWeights *weights, const Bars *bars)
{
    Holding *holdings = g_new0(Holding, weights->instruments);
    for (gsize i = 0; i < weights->instruments; i++) {
        universe_life(bars->universe, i, &holdings[i].first, &holdings[i].end);
        if (!universe_member(bars->universe, i)->has_ended)
            holdings[i].end = bars->count;
        holdings[i].column = MOST_NAMED;
    }
    for (gsize rebalance = 0, from, to; rebalance < weights->count; rebalance++)
        for (gsize i = 0; i < weights->instruments; i++) {
            find_span(weights, rebalance, &holdings[i], &from, &to);
            holdings[i].size +=
                fabs(stored_weights_row(weights, rebalance)[i]) * (double)(to - from);
        }
    return holdings;
}

static json_t *name_largest(Holding *holdings, gsize count)
{
    json_t *named = json_array();
    for (gsize column = 0; column < MOST_NAMED; column++) {
        Holding *largest = NULL;
        for (Holding *own = holdings; own < holdings + count; own++)
            if (own->column == MOST_NAMED && own->size > (largest ? largest->size : 0))
                largest = own;
        if (!largest)
            break;
        largest->column = column;
        json_array_append_new(named, json_integer(largest - holdings));
    }
    return named;
}

static json_t *pack_percents(const double *shares, gsize count)
{
    g_autofree double *percents = g_new(double, count);
    for (gsize i = 0; i < count; i++)
        percents[i] = round(shares[i] * 1e4) / 100;
    return packed_column(percents, count, DIGITS);
}

static json_t *pack_weights(const StoredWeights *weights, const Bars *bars)
{
    gsize count = bars->count;
    g_autofree Holding *holdings = measure_holdings(weights, bars);
    json_t *named = name_largest(holdings, weights->instruments), *columns = json_array();
    g_autofree double *sums = g_new0(double, (MOST_NAMED + 2) * count);
    for (gsize rebalance = 0, from, to; rebalance < weights->count; rebalance++)
        for (gsize i = 0; i < weights->instruments; i++) {
            double weight = stored_weights_row(weights, rebalance)[i];
            gsize column = holdings[i].column + (holdings[i].column == MOST_NAMED && weight < 0);
            find_span(weights, rebalance, &holdings[i], &from, &to);
            for (gsize bar = from; weight != 0 && bar < to; bar++)
                sums[column * count + bar] += weight;
        }
    for (gsize column = 0; column < json_array_size(named); column++)
        json_array_append_new(columns, pack_percents(sums + column * count, count));
    return json_pack("{s:o, s:o, s:{s:o, s:o}}", "named", named, "weights", columns, "others",
                     "long", pack_percents(sums + MOST_NAMED * count, count), "short",
                     pack_percents(sums + (MOST_NAMED + 1) * count, count));
}

json_t *report_holdings(const Run *run, const Result *result, const Bars *bars, GError **error)
{
    g_auto(StoredWeights) weights = {0};
    Name name = result_file(result->number, FILE_EXPOSURE);
    g_autoptr(GBytes) file = run_read(run, name.path, error);
    if (!file || !stored_weights_read(&weights, run, result, bars, error))
        return NULL;
    gsize count = bars->count;
    if (g_bytes_get_size(file) != 3 * count * sizeof(double))
        return error_null(error, ERROR_UNAVAILABLE, "%s does not match its bars\nrerun the run",
                          name.path);
    const double *rows = g_bytes_get_data(file, NULL);
    json_t *packed = pack_weights(&weights, bars);
    json_object_set_new(packed, "exposure",
                        json_pack("{s:o, s:o, s:o}", "gross", pack_percents(rows, count), "net",
                                  pack_percents(rows + count, count), "turnover",
                                  pack_percents(rows + 2 * count, count)));
    return packed;
}

json_t *report_trade_instruments(const char *csv, guint column, const Bars *bars)
{
    g_autoptr(json_t) places = json_object();
    for (gsize i = 0; i < universe_count(bars->universe); i++) {
        g_autoptr(GString) cell = g_string_new(NULL);
        csv_append_text(cell, universe_member(bars->universe, i)->symbol);
        json_object_set_new(places, g_strdelimit(cell->str, "\n", ' '), json_real((double)i));
    }
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
    for (const char *at = strchr(csv, '\n'); at && *++at; at = strchr(at, '\n')) {
        for (guint skipped = 0; skipped < column; skipped++) {
            at += strcspn(at, ",\n");
            at += *at == ',';
        }
        g_autofree char *cell = g_strndup(at, strcspn(at, "\n"));
        g_array_append_vals(values, &(double){json_get_number(places, cell)}, 1);
    }
    return packed_column((double *)values->data, values->len, DIGITS);
}
