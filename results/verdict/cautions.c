#include "results/verdict/cautions.h"

#include <math.h>

#include "base/message.h"
#include "market/cases.h"
#include "market/payouts.h"
#include "market/splits.h"
#include "results/verdict/reasons.h"

#define MUCH_OF_THE_TEST 0.25

/* A thin market has fewer such bars in a row, and its price stands still on them. */
#define FEWEST_CLOSES 10

static const char *const KINDS[] = {"split_in_trade", "empty_column",     "closes_only",
                                    "survivors",      "unpriced_weights", NULL};

static bool is_held_over(const Bars *tested, const Ledger *ledger, gint64 time)
{
    for (gsize i = 0; i < ledger->trade_count + ledger->open_count; i++) {
        const Trade *trade = &ledger->trades[i];
        gsize after = i < ledger->trade_count ? trade->exit_bar + 1 : tested->count;
        if (tested->time[trade->entry_bar] < time &&
            (after == tested->count || tested->time[after] > time))
            return true;
    }
    return false;
}

static void find_splits(Warnings *warnings, const Bars *given, const Bars *tested,
                        const Ledger *ledger)
{
    Cases held = {0};
    for (gsize row = 1; row < given->count; row++)
        if (split_at(given, row).after > 0 && is_held_over(tested, ledger, given->time[row]))
            cases_add(&held, row);
    if (held.count == 0)
        return;
    Split split = split_at(given, held.first);
    g_autofree char *others =
        held.count > 1 ? g_strdup_printf(", and %zu more like it", held.count - 1) : NULL;
    warnings_add(
        warnings, "split_in_trade",
        "A trade was open on %s, when the price jumped by %+.0f%% as in a %.0f:%.0f split%s. "
        "That was counted as a real move.",
        BAR_AT(given, held.first),
        100 * (split_price_after(given, held.first) / given->columns[COLUMN_CLOSE][held.first - 1] -
               1),
        split.after, split.before, others ?: "");
}

/* Dividends and splits are empty by their nature. */
static void find_empty_columns(Warnings *warnings, const Bars *bars)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint column = STANDARD_COLUMNS; column < bars->column_count; column++) {
        const char *name = bars->names[column];
        gsize empty = 0;
        for (gsize row = 0; row < bars->count; row++)
            empty += isnan(bars->columns[column][row]) != 0;
        double share = (double)empty / (double)bars->count;
        if (share >= MUCH_OF_THE_TEST && !payouts_names_dividends(name) &&
            !payouts_names_splits(name) && list->len < 200)
            g_string_append_printf(
                list, list->len ? ", \"%s\" on %.0f%%" : "\"%s\" is empty on %.0f%% of the bars",
                EXCERPT(name, 40), floor(100 * share));
    }
    if (list->len > 0)
        warnings_add(warnings, "empty_column",
                     "The column %s. A rule that reads it was not tested there.", list->str);
}

static bool has_one_price(const Bars *bars, gsize row)
{
    double *const *price = bars->columns;
    return price[COLUMN_HIGH][row] == price[COLUMN_LOW][row] &&
           price[COLUMN_OPEN][row] == price[COLUMN_CLOSE][row];
}

static void find_closes_alone(Warnings *warnings, const Bars *bars, bool is_tested)
{
    const double *close = bars->columns[COLUMN_CLOSE];
    gsize count = 0, moves = 0;
    for (; count < bars->count && has_one_price(bars, count); count++)
        moves += count > 0 && close[count] != close[count - 1];
    if (count < bars->count && moves < FEWEST_CLOSES)
        return;
    g_autofree char *until =
        count < bars->count ? g_strconcat(" before ", BAR_AT(bars, count), NULL) : NULL;
    warnings_add(warnings, "closes_only",
                 "The data has only closes%s%s. It cannot show whether a stop, a limit or a target "
                 "was touched between them.",
                 until ?: "", is_tested ? ", so orders filled at closes" : "");
}

void cautions_find(Warnings *warnings, const Bars *given, const Bars *tested, const Ledger *ledger)
{
    /* A portfolio's bars are an index, which nothing trades. */
    if (!ledger->allocation && warnings_has(warnings, "likely_split"))
        find_splits(warnings, given, tested, ledger);
    find_empty_columns(warnings, given);
    if (!ledger->allocation)
        find_closes_alone(warnings, given, tested == given);
}

void cautions_state(Judgement *verdict, const Warnings *warnings)
{
    for (const char *const *kind = KINDS; *kind; kind++)
        judgement_add_reason(verdict,
                             json_get_string(warnings_find(warnings, *kind), "message") ?: "");
}
