/* The weights that a portfolio's result keeps. */
#pragma once

#include "pipeline/run/run.h"
#include "results/result.h"

typedef struct {
    GBytes *file;
    gsize count, instruments; /* of rebalances, and of the weights of each */
} StoredWeights;

/* `bars` are the result's. Clear `*weights` with stored_weights_clear(). */
bool stored_weights_read(StoredWeights *weights, const Run *run, const Result *result,
                         const Bars *bars, GError **error);

static inline void stored_weights_clear(StoredWeights *weights)
{
    g_clear_pointer(&weights->file, g_bytes_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(StoredWeights, stored_weights_clear)

static inline const double *stored_weights_row(const StoredWeights *weights, gsize rebalance)
{
    const double *numbers = g_bytes_get_data(weights->file, NULL);
    return numbers + rebalance * (weights->instruments + 1) + 1;
}

/* The last bar that it may use, or -1. */
static inline gssize stored_weights_bar(const StoredWeights *weights, gsize rebalance)
{
    return (gssize)stored_weights_row(weights, rebalance)[-1];
}

/* Returns them as CSV, of time by symbol. Free with g_bytes_unref(). */
GBytes *stored_weights_csv(const Run *run, const Result *result, GError **error);
