/* Settles how a file writes dates and numbers, reading as far as it must for a row that decides. */
#pragma once

#include "market/files/table.h"

/* Sets the date order and the decimal mark in `table->format`. Fails if no row decides, and
 * neither an option nor a firm custom does. */
bool notation_settle(Table *table, Rows *rows, const MarketOptions *options, Warnings *warnings,
                     GError **error);
