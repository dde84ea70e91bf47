#include "market/splits.h"

#include <math.h>

#include "base/message.h"
#include "market/cases.h"
#include "market/payouts.h"
#include "market/quality.h"

/* How far the price may also move on that night. Bad news can cost a fifth or a third too, so a
 * small ratio must be met more closely. */
#define MOVE_BESIDE_WHOLE 0.06
#define MOVE_BESIDE_SMALL 0.02

static const Split SMALL[] = {{5, 4, false}, {4, 3, false}, {3, 2, false},
                              {5, 3, false}, {5, 2, false}, {2, 3, false}};
#define SMALLEST_JUMP 1.2
#define JUMP_INSIDE_BAR 5
#define LARGE_JUMP 1.75 /* which is suspect at any ratio */

/* A split multiplies the volume by its ratio. News brings many times that. */
#define NEWS_VOLUME 4
#define LARGEST_NEWS 20
#define VOLUME_BARS 20

// clang-format off
#define WAYS_ON "use adjusted prices, or " PASS_AS("splits", "all") " to adjust for such jumps, " \
    SETTING_AS("splits", "none") " if they are real moves, or the dates of the splits"
// clang-format on

#define FEWEST_BARS 10 /* to tell what is usual */
#define LONGEST_NIGHT (32 * NANOSECONDS_PER_DAY)

static double ratio_between(double a, double b)
{
    return a > b ? a / b : b / a;
}

/* A jump by 20.6 is a split of 20, and not of 21. */
static double roundest_near(double size)
{
    for (const double *step = (const double[]){1000, 100, 50, 10, 5, 0}; *step > 0; step++)
        if (fabs(size / (round(size / *step) * *step) - 1) < MOVE_BESIDE_WHOLE)
            return round(size / *step) * *step;
    return round(size);
}

static Split nearest_ratio(double fall, double slack)
{
    double size = ratio_between(fall, 1), whole = roundest_near(size);
    if (whole >= 2 && fabs(size / whole - 1) < MOVE_BESIDE_WHOLE)
        return fall > 1 ? (Split){whole, 1, true} : (Split){1, whole, true};
    Split nearest = size < LARGE_JUMP ? (Split){0}
                    : fall > 1        ? (Split){whole, 1, false}
                                      : (Split){1, whole, false};
    for (const Split *small = SMALL; small < SMALL + G_N_ELEMENTS(SMALL); small++) {
        double off = fabs(fall * small->before / small->after - 1);
        if (off < slack) {
            slack = off;
            nearest = *small;
        }
    }
    return nearest;
}

/* A change of unit can also come between a bar's open and its close. */
static bool is_inside_bar(const Bars *bars, gsize row)
{
    double *const *price = bars->columns;
    double before = price[COLUMN_CLOSE][row - 1];
    return ratio_between(before, price[COLUMN_OPEN][row]) < SMALLEST_JUMP &&
           ratio_between(before, price[COLUMN_CLOSE][row]) >= JUMP_INSIDE_BAR;
}

double split_price_after(const Bars *bars, gsize row)
{
    return bars->columns[is_inside_bar(bars, row) ? COLUMN_CLOSE : COLUMN_OPEN][row];
}

static double fall_at(const Bars *bars, gsize row)
{
    return bars->columns[COLUMN_CLOSE][row - 1] / split_price_after(bars, row);
}

static bool has_news(const Bars *bars, gsize row, double fall)
{
    const double *volume = bars->columns[COLUMN_VOLUME];
    gsize count = MIN(row, VOLUME_BARS), dwarfed = 0;
    for (gsize i = row - count; i < row; i++)
        dwarfed += volume[i] > 0 && volume[row] > NEWS_VOLUME * MAX(fall, 1) * volume[i];
    return 2 * dwarfed > count;
}

Split split_at(const Bars *bars, gsize row)
{
    double fall = fall_at(bars, row);
    if (!(fall > 0) || isinf(fall) || (fall < SMALLEST_JUMP && fall * SMALLEST_JUMP > 1))
        return (Split){0};
    Split split = nearest_ratio(fall, MOVE_BESIDE_SMALL);
    bool is_news = ratio_between(fall, 1) < LARGEST_NEWS && has_news(bars, row, fall);
    if (!quality_stands_out(bars, row, ratio_between(fall, 1)) || (is_news && !split.is_glaring))
        return (Split){0};
    split.is_glaring &= !is_news && bars->count >= FEWEST_BARS &&
                        (double)bars->time[row] - (double)bars->time[row - 1] < LONGEST_NIGHT;
    return split;
}

/* `item` is 2020-08-31 or 2020-08-31=4:1. One outside the bars' period changes nothing. */
static bool take_listed(const Bars *bars, char *item, double *ratios, const char *name,
                        GError **error)
{
    g_auto(GStrv) parts = g_strsplit(item, "=", 2);
    Stamp stamp;
    gint64 local;
    double ratio = 0;
    if (!parts[0] || !stamp_parse(g_strstrip(parts[0]), ORDER_UNKNOWN, &stamp) ||
        !stamp_local_time(&stamp, &local) ||
        (parts[1] && (!payouts_parse_ratio(parts[1], &ratio) || ratio > 1e6 || ratio < 1e-6)))
        return error_set(error, ERROR_INPUT,
                         SETTING("splits") " has \"%s\"\ngive all, none, or dates such as "
                                           "2020-08-31 or 2020-08-31=4:1",
                         EXCERPT(item, 40));
    gsize row = bars_find_local(bars, local);
    if (row == 0 || row == bars->count)
        return true;
    Split split = nearest_ratio(fall_at(bars, row), MOVE_BESIDE_WHOLE);
    ratios[row] = ratio > 0 ? ratio : split.after / split.before;
    return (ratios[row] > 0 && isfinite(ratios[row])) ||
           error_set(error, ERROR_INPUT,
                     "%s: the price does not jump as in a split on %s\n"
                     "check the date in " SETTING("splits") ", or add the ratio, as in %s=11:10",
                     SHORT(quality_place(bars, row, name)), BAR_AT(bars, row), parts[0]);
}

static bool lists(char **items, const char *word)
{
    while (*items && g_ascii_strcasecmp(g_strstrip(*items), word) != 0)
        items++;
    return *items != NULL;
}

/* Those of its prices that are still in the old unit. */
static void adjust_inside_bar(Bars *bars, gsize row, double ratio)
{
    double close = bars->columns[COLUMN_CLOSE][row];
    for (Column column = 0; column < COLUMN_CLOSE; column++) {
        double *price = &bars->columns[column][row];
        if (ratio_between(*price / ratio, close) < ratio_between(*price, close))
            *price /= ratio;
    }
    double open = bars->columns[COLUMN_OPEN][row], high = bars->columns[COLUMN_HIGH][row];
    double low = bars->columns[COLUMN_LOW][row];
    bars->columns[COLUMN_HIGH][row] = fmax(fmax(open, close), fmax(high, low));
    bars->columns[COLUMN_LOW][row] = fmin(fmin(open, close), fmin(high, low));
}

/* Sets `ratios` for each bar that `items` decides: 1 for a real move. */
static bool adjust(Bars *bars, char **items, double *ratios, const char *name, Warnings *warnings,
                   GError **error)
{
    bool takes_all = lists(items, "all"), takes_none = lists(items, "none");
    for (char **item = items; *item; item++)
        if (g_ascii_strcasecmp(g_strstrip(*item), takes_all ? "all" : "none") != 0 &&
            !take_listed(bars, *item, ratios, name, error))
            return false;
    Cases cases = {0};
    for (gsize row = 1; row < bars->count; row++) {
        Split split = takes_all ? split_at(bars, row) : (Split){0};
        if (ratios[row] == 0 && (split.after > 0 || takes_none))
            ratios[row] = split.after > 0 ? split.after / split.before : 1;
        if (ratios[row] == 0 || ratios[row] == 1)
            continue;
        cases_add(&cases, row);
        if (is_inside_bar(bars, row))
            adjust_inside_bar(bars, row, ratios[row]);
    }
    payouts_apply_splits(bars, ratios, 1);
    if (cases.count > 0)
        warnings_add(warnings, "adjusted_splits",
                     "%s: prices were adjusted for %zu split%s, from %s", name, cases.count,
                     cases_plural(cases), BAR_AT(bars, cases.first));
    return true;
}

static char *describe(const Bars *bars, gsize row, gsize count, const char *name)
{
    Split split = split_at(bars, row);
    g_autofree char *others =
        count > 1 ? g_strdup_printf("; there are %zu such jumps", count) : NULL;
    return g_strdup_printf("%s: on %s the price jumps from %.8g to %.8g, as in a %.0f:%.0f split%s",
                           SHORT(quality_place(bars, row, name)), BAR_AT(bars, row),
                           bars->columns[COLUMN_CLOSE][row - 1], split_price_after(bars, row),
                           split.after, split.before, others ?: "");
}

bool splits_treat(Bars *bars, const MarketOptions *options, const char *name, Warnings *warnings,
                  GError **error)
{
    g_auto(GStrv) items = options->splits ? g_strsplit(options->splits, ",", -1) : NULL;
    g_autofree double *decided = items ? g_new0(double, bars->count) : NULL;
    if (items && !adjust(bars, items, decided, name, warnings, error))
        return false;
    Cases likely = {0}, glaring = {0};
    for (gsize row = 1; row < bars->count; row++) {
        Split split = decided && decided[row] > 0 ? (Split){0} : split_at(bars, row);
        if (split.after > 0)
            cases_add(&likely, row);
        if (split.is_glaring)
            cases_add(&glaring, row);
    }
    if (likely.count == 0 || warnings_has(warnings, "price_spike"))
        return true;
    /* Whoever asks for raw prices, of data that can explain them, expects their splits. */
    bool is_expected = options->prices == PRICES_RAW &&
                       (warnings_has(warnings, "unadjusted_prices") || payouts_list_splits(bars));
    g_autofree char *cause =
        describe(bars, glaring.count ? glaring.first : likely.first, likely.count, name);
    bool is_in_doubt = glaring.count > 0 && !is_expected && !options->as_first_release;
    if (is_in_doubt && !options->jumps)
        return quality_doubt(options, "likely_split", cause, WAYS_ON, warnings, error);
    if (is_in_doubt)
        g_ptr_array_add(options->jumps,
                        g_error_new(RBI_ERROR, ERROR_INPUT, "%s\n%s", cause, WAYS_ON));
    warnings_add(warnings, "likely_split", "%s\n%s", cause, WAYS_ON);
    return true;
}
