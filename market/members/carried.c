#include "market/members/carried.h"

#include <string.h>

#include "market/bar_size.h"
#include "market/cases.h"
#include "market/flow_columns.h"

/* A run of equal closes is judged by how often the close stays put on so many bars beside it. */
#define BARS_BESIDE 100
#define FEWEST_BESIDE 40
#define MOST_UNCHANGED 0.25

/* At the end it is a delisting. Elsewhere a thin stock's real quotes may stand still for weeks. */
#define SHORTEST_LAST_RUN 5
#define LAST_RUN_CHANCE 1e-6
#define SHORTEST_OTHER_RUN 20
#define OTHER_RUN_CHANCE 1e-24

#define FEWEST_HOLIDAYS 3

typedef struct {
    Bars *bars;
    bool *is_same; /* its close is the one before, and nothing shows that it traded */
    bool *is_carried;
} Search;

static bool repeats(const Bars *bars, Column column, gsize row)
{
    return bars->columns[column][row] == bars->columns[column][row - 1];
}

static bool is_flat(const Bars *bars, gsize row)
{
    return bars->columns[COLUMN_HIGH][row] == bars->columns[COLUMN_LOW][row];
}

static bool is_copy(const Bars *bars, gsize row)
{
    return repeats(bars, COLUMN_OPEN, row) && repeats(bars, COLUMN_HIGH, row) &&
           repeats(bars, COLUMN_LOW, row);
}

/* Returns how many are the same. */
static gsize find_same(const Search *search)
{
    const Bars *bars = search->bars;
    const double *volume = bars->columns[COLUMN_VOLUME];
    gsize count = 0;
    for (gsize row = 1; row < bars->count; row++)
        count += search->is_same[row] = repeats(bars, COLUMN_CLOSE, row) &&
                                        (is_flat(bars, row) || is_copy(bars, row)) &&
                                        (!(volume[row] > 0) || repeats(bars, COLUMN_VOLUME, row));
    return count;
}

/* A volume of 0 says so only where others have one. No two real days are equal in everything. */
static void mark_untraded(const Search *search, gsize same)
{
    const Bars *bars = search->bars;
    const double *volume = bars->columns[COLUMN_VOLUME];
    gsize moves = bars->count - 1 - same, traded = 0, fresh = 0;
    for (gsize row = 1; row < bars->count; row++) {
        traded += !search->is_same[row] && volume[row] > 0;
        fresh += !search->is_same[row] && !repeats(bars, COLUMN_VOLUME, row);
    }
    for (gsize row = 1; row < bars->count && 2 * traded > moves; row++)
        search->is_carried[row] =
            search->is_same[row] &&
            (volume[row] == 0 || (volume[row] > 0 && !is_flat(bars, row) && 2 * fresh > moves));
}

/* The share of the same among those rows, or 1 if they are too few to tell. */
static double share_same(const Search *search, gsize first, gsize end)
{
    gsize same = 0;
    for (gsize row = first; row < end; row++)
        same += search->is_same[row];
    return end >= first + FEWEST_BESIDE ? (double)(same + 1) / (double)(end - first + 2) : 1;
}

static void mark_run(const Search *search, gsize first, gsize end)
{
    gsize count = search->bars->count, length = end - first;
    bool is_last = end == count, is_first = first == 1;
    if (length < (is_last ? SHORTEST_LAST_RUN : SHORTEST_OTHER_RUN) || (is_last && is_first))
        return;
    double before = is_first ? 0 : share_same(search, MAX(first, BARS_BESIDE) - BARS_BESIDE, first);
    double after = is_last ? 0 : share_same(search, end, MIN(end + BARS_BESIDE, count));
    double usual = MAX(before, after);
    if (usual > MOST_UNCHANGED ||
        pow(usual, (double)length) > (is_last ? LAST_RUN_CHANCE : OTHER_RUN_CHANCE))
        return;
    /* A run at the start was filled backwards, from the listing's first price. */
    for (gsize row = first; row < end; row++)
        search->is_carried[row - is_first] = true;
}

static void mark_runs(const Search *search)
{
    for (gsize first = 1, end; first < search->bars->count; first = end + 1) {
        for (end = first; end < search->bars->count && search->is_same[end];)
            end++;
        mark_run(search, first, end);
    }
}

static const Exchange *exchange_of_moves(const Search *search)
{
    g_autofree gint64 *times = g_new(gint64, search->bars->count);
    Bars moves = {.time = times, .clock = search->bars->clock};
    for (gsize row = 0; row < search->bars->count; row++)
        if (!search->is_same[row] && !search->is_carried[row])
            times[moves.count++] = search->bars->time[row];
    return moves.count >= FEWEST_BESIDE ? exchange_of(&moves) : NULL;
}

/* Only if its price all but never moves while the exchange is closed, and mostly does otherwise. */
static void mark_holidays(const Search *search, const Exchange *known)
{
    const Bars *bars = search->bars;
    const Exchange *exchange = known ?: exchange_of_moves(search);
    gsize counts[2][2] = {0}; /* by whether it is open, and whether the close is the same */
    for (gsize row = 1; exchange && row < bars->count; row++)
        counts[exchange_is_open(exchange, bars_day(bars, row))][search->is_same[row]] +=
            !search->is_carried[row];
    if (counts[0][1] < (known ? 1 : FEWEST_HOLIDAYS) || 10 * counts[0][0] > counts[0][1] ||
        counts[1][0] < 3 * counts[1][1])
        return;
    for (gsize row = 1; row < bars->count; row++)
        search->is_carried[row] |=
            search->is_same[row] && !exchange_is_open(exchange, bars_day(bars, row));
}

/* Gives the row's other columns to the next bar, where that has none. */
static void hand_on(Bars *bars, gsize row)
{
    for (guint i = STANDARD_COLUMNS; i < bars->column_count && row + 1 < bars->count; i++)
        if (isnan(bars->columns[i][row + 1]))
            bars->columns[i][row + 1] = bars->columns[i][row];
}

static void remove_carried(Listing *listing, const Exchange *exchange)
{
    Bars *bars = listing->bars;
    g_autofree bool *is_same = g_new0(bool, bars->count), *is_carried = g_new0(bool, bars->count);
    Search search = {bars, is_same, is_carried};
    gsize same = find_same(&search);
    if (same == 0)
        return;
    mark_untraded(&search, same);
    mark_runs(&search);
    if (bar_size_of(bars) == SIZE_OF_DAY)
        mark_holidays(&search, exchange);

    const double *dividend = flow_find(bars, FLOW_DIVIDEND);
    Cases cases = {0};
    for (gsize row = 0; row < bars->count; row++) {
        is_carried[row] &= !dividend || dividend[row] == 0;
        if (is_carried[row])
            cases_add(&cases, row);
    }
    if (cases.count == 0)
        return;
    warnings_add(listing->warnings, "carried_prices",
                 "%s only repeats a price on %zu bar%s from %s, so it does not trade there",
                 listing->name, cases.count, cases_plural(cases), BAR_AT(bars, cases.first));
    gsize kept = 0;
    for (gsize row = 0; row < bars->count; row++)
        if (!is_carried[row])
            bars_copy_row(bars, row, kept++);
        else
            hand_on(bars, row);
    bars->count = kept;
}

void carried_remove(Listing *listing, const char *market)
{
    if (!listing->is_of_returns)
        remove_carried(listing, venue_of_symbol(listing->symbol, market).exchange);
    listing->venue = venue_of(listing->symbol, listing->bars, market);
}

Listing *carried_remove_from_copy(const char *symbol, const Bars *bars, const char *market)
{
    Listing *listing = listing_new(symbol, symbol, bars_new(), NULL);
    Bars *copy = listing->bars;
    bool is_intraday = bar_size_of(bars) < SIZE_OF_DAY;
    copy->clock = bars->clock;
    bars_reserve(copy, copy->count = is_intraday ? 1 : bars->count);
    memcpy(copy->time, bars->time, copy->count * sizeof(gint64));
    for (Column column = 0; column < STANDARD_COLUMNS; column++)
        memcpy(copy->columns[column], bars->columns[column], copy->count * sizeof(double));
    if (is_intraday)
        listing->venue = venue_of(symbol, bars, market);
    else
        carried_remove(listing, market);
    return listing;
}
