/* The generated parts of the manual. Each appends Markdown to `page`. */
#pragma once

#include <glib.h>

/* A cell may be NULL. */
#define ROW(page, ...)                                                                             \
    put_row(page, (const char *[]){__VA_ARGS__}, G_N_ELEMENTS(((const char *[]){__VA_ARGS__})))
#define HEAD(page, ...)                                                                            \
    (ROW(page, __VA_ARGS__), put_rule(page, G_N_ELEMENTS(((const char *[]){__VA_ARGS__}))))

/* Frees `text`, and returns a copy that lasts as long as the process. */
const char *keep(char *text);
#define WORDS(...) keep(g_strdup_printf(__VA_ARGS__))
#define CODE(text) WORDS("`%s`", text)

void put_row(GString *page, const char *const *cells, gsize count);
void put_rule(GString *page, gsize count);

/* tables_api.c */
void put_routes(GString *page);
void put_error_codes(GString *page);
void put_json(GString *page);
void put_tools(GString *page);

/* tables_commands.c */
void put_commands(GString *page);
void put_backtest_flags(GString *page);
void put_cost_flags(GString *page);
void put_data_flags(GString *page);

/* tables_providers.c */
void put_providers(GString *page);

/* tables_rules.c */
void put_variables(GString *page);
void put_flag_ranges(GString *page);
void put_quotas(GString *page);
void put_metrics(GString *page);
void put_markets(GString *page);
void put_corrections(GString *page);
void put_tolerances(GString *page);
void put_presets(GString *page);
void put_modules(GString *page);
void put_gate_rules(GString *page);
