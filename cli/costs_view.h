/* A result's costs, its cancelled orders, and the rules that filled them. */
#pragma once

#include "cli/figures.h"
#include "results/result.h"

void print_costs(const Result *result);

/* Prints each correction, or that the result is from the library's rules. */
void print_corrections(const Result *result);

/* In the words and units that a trader would use, as the pages give them. */
void print_settings(const json_t *settings);

Figure count_cancelled(const Result *result);

/* For a row of a table: "*" after a result from the library's rules, and otherwise "". */
const char *rules_mark(const Result *result);
void print_rules_footnote(void);
