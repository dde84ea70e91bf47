#include "results/ledger_csv.h"

#include <string.h>

#include "base/parallel.h"

#define ROWS_IN_BLOCK 512
#define NANOSECONDS_FOR_A_ROW 1000

static void append_time(GString *csv, gint64 time)
{
    g_autofree char *text = bar_time_format(time);
    g_string_append(csv, text);
}

/* 15 digits where they read back exactly, so that 0.1 stays 0.1. */
static void append_number(GString *csv, double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.15g", value), NULL) != value)
        g_ascii_dtostr(text, sizeof text, value);
    g_string_append(g_string_append_c(csv, ','), text);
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

typedef struct Table {
    const Bars *bars;
    const Ledger *ledger;
    gsize count;
    void (*append_row)(GString *csv, const struct Table *table, gsize row);
    GString **blocks;
} Table;

static void write_blocks(gsize first, gsize end, void *user)
{
    const Table *table = user;
    for (gsize block = first; block < end; block++) {
        GString *csv = table->blocks[block] = g_string_new(NULL);
        gsize stop = MIN((block + 1) * ROWS_IN_BLOCK, table->count);
        for (gsize row = block * ROWS_IN_BLOCK; row < stop; row++) {
            table->append_row(csv, table, row);
            g_string_append_c(csv, '\n');
        }
    }
}

static GBytes *write_table(const char *head, Table table)
{
    gsize count = table.count / ROWS_IN_BLOCK + 1;
    g_autofree GString **blocks = table.blocks = g_new(GString *, count);
    parallel_for(count, ROWS_IN_BLOCK * NANOSECONDS_FOR_A_ROW, write_blocks, &table);
    GString *csv = g_string_new(head);
    for (gsize i = 0; i < count; i++) {
        g_string_append_len(csv, blocks[i]->str, (gssize)blocks[i]->len);
        g_string_free(blocks[i], TRUE);
    }
    return g_string_free_to_bytes(csv);
}

static void append_trade(GString *csv, const Table *table, gsize row)
{
    const Trade *trade = &table->ledger->trades[row];
    append_time(csv, table->bars->time[trade->entry_bar]);
    append_time(g_string_append_c(csv, ','), table->bars->time[trade->exit_bar]);
    const double numbers[] = {
        (double)trade->entry_bar, (double)trade->exit_bar,   trade->size,
        trade->entry_price,       trade->exit_price,         trade->commission,
        trade_profit(trade),      trade_return(trade) * 100,
    };
    for (gsize n = 0; n < G_N_ELEMENTS(numbers); n++)
        append_number(csv, numbers[n]);
    if (table->ledger->allocation)
        append_symbol(csv, universe_member(table->bars->universe, trade->instrument));
}

#define TRADE_COLUMNS                                                                              \
    "entry_time,exit_time,entry_bar,exit_bar,size,entry_price,exit_price,commission,profit,"       \
    "return_pct"

GBytes *trades_to_csv(const Bars *bars, const Ledger *ledger)
{
    return write_table(ledger->allocation ? TRADE_COLUMNS ",symbol\n" : TRADE_COLUMNS "\n",
                       (Table){bars, ledger, ledger->trade_count, .append_row = append_trade});
}

static void append_equity(GString *csv, const Table *table, gsize row)
{
    append_time(csv, table->bars->time[row]);
    append_number(csv, table->ledger->equity[row]);
}

GBytes *equity_to_csv(const Bars *bars, const Ledger *ledger)
{
    return write_table("time,equity\n",
                       (Table){bars, ledger, bars->count, .append_row = append_equity});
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
