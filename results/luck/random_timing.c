/* The same trades at random times. Each keeps its direction, its length and its share of the
 * account, so a strategy gains nothing here from being long while the market rose.
 *
 * A step from one open to the next has two halves: the session, and the gap after its close. */
#include <math.h>
#include <stdlib.h>

#include "base/parallel.h"
#include "results/luck/random.h"
#include "results/luck/tests.h"

#define MOST_DRAWS 999
#define FEWEST_DRAWS 199
#define MOST_PLACEMENTS 5000000 /* trades times draws, while there are more than the fewest */
#define SEED 2
#define NANOSECONDS_TO_PLACE 25

/* Between these p-values the draws' own luck could decide the verdict, so more are made. */
#define CLOSE_FROM 0.03
#define CLOSE_TO 0.07
#define DRAWS_IF_CLOSE 9999

/* Halves that move less than this, beside the others, are no time in which to hold anything. */
#define SMALLEST_SWING 0.1

/* A draw this close to the strategy ties with it, and a tie is not a win. */
#define ROUNDING 1e-9

typedef struct {
    gsize start, length;  /* the steps that it takes up */
    gsize offset, halves; /* the first is 1 if it enters at a close */
    double weight;        /* the signed share of the account */
} Holding;

/* Trades that overlap are one bet, and move together. */
typedef struct {
    const Holding *first, *end;
    gsize length;
    double pause; /* before it in this draw, in no unit */
} Bet;

typedef struct {
    gsize steps;     /* from bar to bar, after the warm-up */
    double *climb;   /* the market's log return over the first i halves, going round three times */
    double swing[2]; /* the deviation of the sessions, and of the gaps */
    Holding *holdings;
    Bet *bets;
    gsize bet_count, idle_steps;
    double earned; /* by the real trades at their real prices, before commission */
    gsize drawn;
    double *leads; /* what they earned beyond each draw */
} Timing;

static void timing_clear(Timing *timing)
{
    g_free(timing->climb);
    g_free(timing->holdings);
    g_free(timing->bets);
    g_free(timing->leads);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Timing, timing_clear)

static void measure_market(Timing *timing, const Bars *bars, gsize first)
{
    const double *prices[] = {bars->columns[COLUMN_OPEN] + first,
                              bars->columns[COLUMN_CLOSE] + first};
    gsize halves = 2 * timing->steps;
    double *climb = timing->climb = g_new0(double, 3 * halves + 3), squares[2] = {0};
    for (gsize i = 0; i < 3 * halves + 3; i++)
        climb[i] = i <= halves ? log(prices[i % 2][i / 2] / prices[0][0])
                               : climb[i - halves] + climb[halves];
    for (gsize i = 0; i < halves; i++)
        squares[i % 2] += (climb[i + 1] - climb[i]) * (climb[i + 1] - climb[i]);
    for (gsize kind = 0; kind < 2; kind++)
        timing->swing[kind] = sqrt(squares[kind] / (double)timing->steps);
}

static int by_start(const void *a, const void *b)
{
    const Holding *first = a, *second = b;
    return (first->start > second->start) - (first->start < second->start);
}

/* A fill inside a bar is put at its open, and a trade that then has no length lasts one step. */
static void measure_trades(Timing *timing, const Ledger *ledger)
{
    timing->holdings = g_new(Holding, ledger->trade_count);
    for (gsize i = 0; i < ledger->trade_count; i++) {
        const Trade *trade = &ledger->trades[i];
        gsize entry = trade->entry_bar, offset = trade->entry_moment == AT_CLOSE;
        gsize from = luck_half_bar(entry, trade->entry_moment),
              to = luck_half_bar(trade->exit_bar, trade->exit_moment);
        gsize halves = MIN(to > from ? to - from : 2, 2 * timing->steps);
        double weight = trade_point_value(trade) * trade->entry_price /
                        ledger->equity[MAX(entry + offset, 1) - 1];
        timing->holdings[i] = (Holding){entry, (halves + 1) / 2, offset, halves, weight};
        timing->earned += weight * log(trade->exit_price / trade->entry_price);
    }
    qsort(timing->holdings, ledger->trade_count, sizeof(Holding), by_start);
}

static void group_bets(Timing *timing, gsize count)
{
    timing->bets = g_new(Bet, count);
    timing->idle_steps = timing->steps;
    for (const Holding *next = timing->holdings, *end = next + count; next < end;) {
        const Holding *first = next;
        gsize stop = first->start + first->length;
        for (next++; next < end && next->start < stop; next++)
            stop = MAX(stop, next->start + next->length);
        timing->bets[timing->bet_count++] = (Bet){first, next, stop - first->start, 0};
        timing->idle_steps -= MIN(timing->idle_steps, stop - first->start);
    }
}

/* Exponential pauses, scaled to the idle time, spread the bets evenly. Returns their sum. */
static double shuffle_bets(Timing *timing, Random *random)
{
    double pauses = 0;
    for (gsize i = 0; i < timing->bet_count; i++) {
        gsize other = random_below(random, i + 1);
        Bet bet = timing->bets[i];
        bet.pause = -log(random_fraction(random));
        pauses += bet.pause;
        timing->bets[i] = timing->bets[other];
        timing->bets[other] = bet;
    }
    return pauses;
}

/* A draw shuffles the bets from where the last left them. This does only that part of a draw. */
static void pass_draw(Timing *timing, Random *random)
{
    for (gsize i = 0; i < timing->bet_count; i++) {
        gsize other = random_below(random, i + 1);
        Bet bet = timing->bets[i];
        timing->bets[i] = timing->bets[other];
        timing->bets[other] = bet;
        *random = random_after(random->state, 1);
    }
    *random = random_after(random->state, 1 + timing->bet_count);
}

/* The market's return while `holding` is held from step `at`. To hold gaps rather than sessions is
 * timing too, so an odd half may be swapped for the next, scaled to swing as much. */
static double market_return(const Timing *timing, const Holding *holding, gsize at, bool swaps)
{
    const double *from = timing->climb + 2 * at + holding->offset, *to = from + holding->halves;
    double own = timing->swing[holding->offset], other = timing->swing[1 - holding->offset];
    if (holding->halves % 2 == 0 || !swaps || fmin(own, other) <= SMALLEST_SWING * fmax(own, other))
        return to[0] - from[0];
    return to[-1] - from[0] + (to[1] - to[0]) * own / other;
}

/* Lays the bets out round a circle of the bars, without overlap, and returns what they earn. */
static double draw(Timing *timing, Random *random)
{
    double scale = (double)timing->idle_steps / shuffle_bets(timing, random), paused = 0,
           earned = 0;
    gsize used = random_below(random, timing->steps);
    for (const Bet *bet = timing->bets; bet < timing->bets + timing->bet_count; bet++) {
        paused += bet->pause * scale;
        bool swaps = random_fraction(random) < 0.5;
        for (const Holding *holding = bet->first; holding < bet->end; holding++) {
            gsize at = used + (gsize)paused + holding->start - bet->first->start;
            at = at < 2 * timing->steps ? at : at % timing->steps;
            earned += holding->weight * market_return(timing, holding, at, swaps);
        }
        used += bet->length;
    }
    return earned;
}

static void make_draws(gsize first, gsize end, void *user)
{
    Timing own = *(const Timing *)user;
    g_autofree Bet *bets = own.bets = g_memdup2(own.bets, own.bet_count * sizeof(Bet));
    Random random = {SEED};
    for (gsize i = 0; i < own.drawn + first; i++)
        pass_draw(&own, &random);
    for (gsize i = own.drawn + first; i < own.drawn + end; i++)
        own.leads[i] = own.earned - draw(&own, &random);
}

/* Goes on to that many draws, and ranks the real trades among them. */
static LuckTiming rank_among(Timing *timing, gsize draws, gsize trades)
{
    timing->leads = g_renew(double, timing->leads, draws);
    parallel_for(draws - timing->drawn, NANOSECONDS_TO_PLACE * (double)trades, make_draws, timing);
    timing->drawn = draws;
    gsize beaten = 0;
    for (gsize i = 0; i < draws; i++) {
        if (!isfinite(timing->leads[i])) /* a price at or below zero has no return */
            return luck_rank(0, 0);
        beaten += timing->leads[i] > ROUNDING;
    }
    return luck_rank(draws, beaten);
}

LuckTiming luck_rank(gsize draws, gsize beaten)
{
    double p_value = draws ? (double)(draws - beaten + 1) / (double)(draws + 1) : NAN;
    return (LuckTiming){(gint64)draws, 100.0 * (double)beaten / (double)draws, .p_value = p_value};
}

LuckTiming luck_random_timing(const Bars *bars, const Ledger *ledger)
{
    g_auto(Timing) timing = {.steps = bars->count - 1 - ledger->warmup_bars};
    if (ledger->trade_count == 0 || timing.steps == 0)
        return luck_rank(0, 0);
    measure_market(&timing, bars, ledger->warmup_bars);
    measure_trades(&timing, ledger);
    group_bets(&timing, ledger->trade_count);

    gsize trades = ledger->trade_count, affordable = MOST_PLACEMENTS / trades;
    LuckTiming rank = rank_among(&timing, CLAMP(affordable, FEWEST_DRAWS, MOST_DRAWS), trades);
    bool is_close = rank.p_value > CLOSE_FROM && rank.p_value < CLOSE_TO;
    return is_close && affordable > MOST_DRAWS
               ? rank_among(&timing, MIN(affordable, DRAWS_IF_CLOSE), trades)
               : rank;
}
