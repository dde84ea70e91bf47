/* Lays the rates of --funding, --carry and --cash-rate on the bars, as the columns of
 * market/flow_columns.h. */
#pragma once

#include "market/data/rates.h"

/* Adds a column for each that `settings` gives as a spec; to a universe, only the cash rate. Fails
 * if the unit of its rates is in doubt, or if they leave much of the bars uncovered. `name` and
 * `options` are the bars'. */
bool carry_add(Bars *bars, const char *name, const json_t *settings, const json_t *options,
               Warnings *warnings, GError **error);

typedef struct {
    const char *setting, *column;
    bool (*lay)(Rates *rates, const Bars *bars, double *flow, Warnings *warnings, GError **error);
    bool is_of_instrument, is_yearly;
} RateKind;

/* Ends with a NULL setting. */
extern const RateKind RATE_KINDS[];

/* Gives one unit to all of those yearly rates that lack one. Any of them may be NULL. */
bool rates_settle_yearly(Rates *const *all, gsize count, Warnings *warnings, GError **error);
