#include "results/ledger_csv.h"

#include <string.h>

#include "base/decimal.h"

static void append_time(GString *csv, gint64 time)
{
    g_autofree char *text = bar_time_format(time);
    g_string_append(csv, text);
}

static void append_number(GString *csv, double value)
{
    decimal_append(g_string_append_c(csv, ','), value);
}

/* A spreadsheet runs a cell that starts as a formula does, even a quoted one. Some split on a
 * semicolon or a tab, where a cell can then start too. */
void csv_append_text(GString *csv, const char *text)
{
    g_autofree char *clean = text_clean(text, -1);
    bool is_quoted = strpbrk(clean, ",;\"\n\t") != NULL, may_start = true;
    g_string_append(csv, is_quoted ? "\"" : "");
    for (const char *at = clean; *at; at++) {
        if (may_start && strchr("=+-@", *at))
            g_string_append_c(csv, '\'');
        may_start = strchr(";\t\n", *at) || (may_start && strchr(" \"", *at));
        if (*at == '"')
            g_string_append_c(csv, '"');
        g_string_append_c(csv, *at);
    }
    g_string_append(csv, is_quoted ? "\"" : "");
}

/* A row stays on one line. */
static void append_symbol(GString *csv, const Member *member)
{
    g_autofree char *symbol = g_strdelimit(g_strdup(member->symbol), "\n", ' ');
    csv_append_text(g_string_append_c(csv, ','), symbol);
}

GBytes *trades_to_csv(const Bars *bars, const Ledger *ledger)
{
    GString *csv = g_string_new("entry_time,exit_time,entry_bar,exit_bar,size,entry_price,"
                                "exit_price,commission,profit,return_pct");
    g_string_append(csv, ledger->allocation ? ",symbol\n" : "\n");
    for (gsize i = 0; i < ledger->trade_count; i++) {
        const Trade *trade = &ledger->trades[i];
        append_time(csv, bars->time[trade->entry_bar]);
        append_time(g_string_append_c(csv, ','), bars->time[trade->exit_bar]);
        const double numbers[] = {
            (double)trade->entry_bar, (double)trade->exit_bar,   trade->size,
            trade->entry_price,       trade->exit_price,         trade->commission,
            trade_profit(trade),      trade_return(trade) * 100,
        };
        for (gsize n = 0; n < G_N_ELEMENTS(numbers); n++)
            append_number(csv, numbers[n]);
        if (ledger->allocation)
            append_symbol(csv, universe_member(bars->universe, trade->instrument));
        g_string_append_c(csv, '\n');
    }
    return g_string_free_to_bytes(csv);
}

GBytes *equity_to_csv(const Bars *bars, const Ledger *ledger)
{
    GString *csv = g_string_new("time,equity\n");
    for (gsize i = 0; i < bars->count; i++) {
        append_time(csv, bars->time[i]);
        append_number(csv, ledger->equity[i]);
        g_string_append_c(csv, '\n');
    }
    return g_string_free_to_bytes(csv);
}

GArray *ledger_csv_column(const char *csv, guint column)
{
    GArray *values = g_array_new(FALSE, FALSE, sizeof(double));
    for (const char *at = strchr(csv, '\n'); at && *++at; at = strchr(at, '\n')) {
        for (guint skipped = 0; skipped < column; skipped++) {
            at += strcspn(at, ",\n");
            at += *at == ',';
        }
        double value = g_ascii_strtod(at, NULL);
        g_array_append_val(values, value);
    }
    return values;
}
