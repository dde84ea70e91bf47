/* All in whole numbers, since floating point may round differently on another machine. */
#include "market/data/made_up.h"

#define SEED 18
#define FIRST_DAY 12786 /* 2005-01-03 */
#define END_DAY 20089   /* 2025-01-01 */
#define MILLION 1000000

/* Moves are in millionths a day. */
static const struct {
    const char *symbol;
    int first_price, beta_percent, own_move;
    int first_day, end_day;
} SECTORS[] = {
    {"FAKE_BANKS", 40, 120, 8000, FIRST_DAY, END_DAY},
    {"FAKE_CHIPS", 25, 130, 10000, FIRST_DAY, END_DAY},
    {"FAKE_CLOUD", 20, 125, 11000, 15523, END_DAY},  /* from 2012-07-02 */
    {"FAKE_COAL", 60, 100, 12000, FIRST_DAY, 17621}, /* to 2018-03-30 */
    {"FAKE_FOOD", 35, 60, 5000, FIRST_DAY, END_DAY},
    {"FAKE_HEALTH", 45, 75, 6000, FIRST_DAY, END_DAY},
    {"FAKE_METALS", 50, 105, 10000, FIRST_DAY, END_DAY},
    {"FAKE_POWER", 30, 55, 7000, FIRST_DAY, END_DAY},
    {"FAKE_SHOPS", 55, 100, 6000, FIRST_DAY, END_DAY},
};

#define MARKET_MOVE 9000
#define MARKET_DRIFT 330

/* Nearly normal, with a deviation of `size`: four even draws add up to a variance of a third. */
static gint64 draw(GRand *random, gint64 size)
{
    gint64 sum = -2 * (gint64)MILLION;
    for (int i = 0; i < 4; i++)
        sum += g_rand_int(random) % MILLION;
    return sum * size / 577350;
}

static gint64 moved(gint64 price, gint64 move)
{
    return price + price * move / MILLION;
}

static double in_cents(gint64 price)
{
    gint64 cents = (price + MILLION / 200) / (MILLION / 100);
    return (double)cents / 100;
}

static Bars *make_bars(gsize sector)
{
    g_autoptr(GRand) market = g_rand_new_with_seed(SEED);
    g_autoptr(GRand) own = g_rand_new_with_seed(SEED + 1 + sector);
    Bars *bars = bars_new();
    gint64 close = (gint64)SECTORS[sector].first_price * MILLION, size = SECTORS[sector].own_move;
    for (gint64 day = FIRST_DAY; day < SECTORS[sector].end_day; day++) {
        gint64 shared = MARKET_DRIFT + draw(market, MARKET_MOVE);
        if (weekday_of(day) >= 5 || day < SECTORS[sector].first_day)
            continue;
        gint64 open = moved(close, draw(own, size / 3));
        close = moved(open, shared * SECTORS[sector].beta_percent / 100 + draw(own, size));
        gint64 above = draw(own, size / 2), below = draw(own, size / 2);
        gint64 volume = MILLION + draw(own, MILLION / 4);
        bars_append(bars, day * NANOSECONDS_PER_DAY,
                    (double[]){in_cents(open), in_cents(moved(MAX(open, close), ABS(above))),
                               in_cents(moved(MIN(open, close), -ABS(below))), in_cents(close),
                               (double)volume});
    }
    return bars;
}

GPtrArray *made_up_listings(void)
{
    g_autoptr(Warnings) warnings = warnings_new();
    warnings_add(warnings, "made_up_prices",
                 MADE_UP_SPEC " has " MADE_UP_WORDS ", so a result on it says nothing about any "
                              "market\ntest on real prices before you judge the strategy");
    GPtrArray *listings = g_ptr_array_new_with_free_func(listing_free);
    for (gsize i = 0; i < G_N_ELEMENTS(SECTORS); i++) {
        Listing *listing =
            listing_new(SECTORS[i].symbol, SECTORS[i].symbol, make_bars(i), warnings);
        json_object_set_new(listing->settings, "market", json_string("stocks"));
        g_ptr_array_add(listings, listing);
    }
    return listings;
}
