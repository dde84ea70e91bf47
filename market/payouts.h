/* Columns of dividends and of splits, beside prices that may or may not allow for them already. */
#pragma once

#include "base/warnings.h"
#include "market/bars.h"

/* Whether the data has the shape in which yfinance gives prices that include the dividends, and
 * the prices do not show otherwise. Says so, if there are dividends. */
bool payouts_are_in_prices(const Bars *bars, const char *name, Warnings *warnings);

/* Adds FLOW_DIVIDEND, if the data lists any. */
bool payouts_add_dividends(Bars *bars, const char *name, Warnings *warnings, GError **error);

/* If the prices jump at the splits that the data lists, restates the earlier prices, volumes and
 * FLOW_DIVIDEND in the last bar's shares. */
void payouts_undo_splits(Bars *bars, const char *name, Warnings *warnings);

bool payouts_names_dividends(const char *name);

/* A column with such a name may hold ratios: 3:2, 3/2 or 3 for 2. */
bool payouts_names_splits(const char *name);
bool payouts_parse_ratio(const char *cell, double *ratio);

/* Whether a column lists splits, and the prices jump at them. */
bool payouts_list_splits(const Bars *bars);

/* Divides the prices before each bar by its value in `splits`, to `power`, unless that is 0. */
void payouts_apply_splits(Bars *bars, const double *splits, int power);
