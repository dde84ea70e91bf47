#include "market/spikes.h"

#include <math.h>

#include "base/message.h"
#include "market/quality.h"

#define TIMES_OFF 3

// clang-format off
#define WAYS_ON PASS_AS("spikes", "repair") " to cut such prices back, " \
    SETTING_AS("bad-bars", "drop") " to leave their bars out, or " \
    SETTING_AS("spikes", "keep") " if they really traded"
// clang-format on

/* The closes on either side of a bar. */
typedef struct {
    double lowest, highest;
} Around;

/* At either end, a whole bar that is off is a jump, so its nearer open or close stands in. */
static Around find_around(const Bars *bars, gsize row)
{
    const double *close = bars->columns[COLUMN_CLOSE];
    double open = bars->columns[COLUMN_OPEN][row];
    double one = close[row > 0 ? row - 1 : MIN(1, bars->count - 1)];
    bool is_inside = row > 0 && row + 1 < bars->count;
    double other = is_inside ? close[row + 1]
                   : !(fabs(log(close[row] / one)) <= fabs(log(open / one))) && open > 0
                       ? open
                       : close[row];
    return (Around){MIN(one, other), MAX(one, other)};
}

static double times_off(double price, Around around)
{
    return price > 0 ? MAX(price / around.highest, around.lowest / price) : INFINITY;
}

/* Returns a bit for each of the bar's prices that is a spike. */
static guint find_spikes(const Bars *bars, gsize row)
{
    Around around = find_around(bars, row);
    guint found = 0;
    for (Column column = 0; column < COLUMN_VOLUME && around.lowest > 0; column++) {
        double price = bars->columns[column][row];
        if ((price > TIMES_OFF * around.highest || TIMES_OFF * price < around.lowest) &&
            quality_stands_out(bars, row, times_off(price, around)))
            found |= 1U << column;
    }
    return found;
}

static char *describe(const Bars *bars, gsize row, guint found, const char *name)
{
    Column column = g_bit_nth_msf(found, -1);
    Around around = find_around(bars, row);
    return g_strdup_printf("%s: the %s of %s is %.8g, but the closes around it are %.8g and %.8g",
                           SHORT(quality_place(bars, row, name)),
                           SHORT(g_ascii_strdown(STANDARD_NAMES[column], -1)), BAR_AT(bars, row),
                           bars->columns[column][row], around.lowest, around.highest);
}

static void repair(Bars *bars, gsize row, guint found)
{
    double *const *price = bars->columns;
    if (found & 1U << COLUMN_OPEN)
        price[COLUMN_OPEN][row] = price[COLUMN_CLOSE][row];
    if (found & 1U << COLUMN_HIGH)
        price[COLUMN_HIGH][row] = MAX(price[COLUMN_OPEN][row], price[COLUMN_CLOSE][row]);
    if (found & 1U << COLUMN_LOW)
        price[COLUMN_LOW][row] = MIN(price[COLUMN_OPEN][row], price[COLUMN_CLOSE][row]);
}

/* A bar without a sound close cannot be repaired. Returns how many bars had spikes. */
static gsize remove_spikes(Bars *bars, bool repairs)
{
    g_autofree guint8 *found = g_new0(guint8, bars->count);
    for (gsize row = 0; row < bars->count; row++)
        found[row] = find_spikes(bars, row);
    gsize kept = 0, count = 0;
    for (gsize row = 0; row < bars->count; row++) {
        count += found[row] != 0;
        if (found[row] && (!repairs || found[row] & 1U << COLUMN_CLOSE))
            continue;
        repair(bars, row, found[row]);
        bars_copy_row(bars, row, kept++);
    }
    bars->count = kept;
    return count;
}

bool spikes_treat(Bars *bars, const MarketOptions *options, const char *name, Warnings *warnings,
                  GError **error)
{
    if (options->spikes == SPIKES_KEEP || options->as_first_release)
        return true;
    gsize row = 0;
    while (row < bars->count && !find_spikes(bars, row))
        row++;
    if (row == bars->count)
        return true;
    g_autofree char *first = describe(bars, row, find_spikes(bars, row), name);
    bool repairs = options->spikes == SPIKES_REPAIR;
    if (repairs || options->drops_bad_bars) {
        gsize count = remove_spikes(bars, repairs);
        warnings_add(warnings, repairs ? "repaired_spikes" : "bad_bars", "%s; %s %zu such bar%s",
                     first, repairs ? "repaired" : "dropped", count, count == 1 ? "" : "s");
        return true;
    }
    return quality_doubt(options, "price_spike", first, WAYS_ON, warnings, error);
}
