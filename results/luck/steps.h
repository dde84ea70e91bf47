/* A portfolio's bars, cut into steps in which its weights stand, for trying them on other returns.
 * The real weights are scored on the same table as the draws, before costs. */
#pragma once

#include "broker/ledger.h"
#include "results/luck/tests.h"

typedef struct {
    ptrdiff_t bar; /* it starts at the fills for weights that were made on this */
    gsize length;  /* in bars */
    const double *weights;
} Step;

typedef struct {
    gsize count, members;
    Step *list;
    float *returns; /* for each step, one for each member; NaN where it cannot be bought */
} Steps;

/* From the first weight that is not 0. Free with steps_clear(). */
Steps steps_of(const Bars *bars, const Ledger *ledger);
void steps_clear(Steps *steps);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Steps, steps_clear)

/* What some weights gained in each step. */
typedef struct {
    double sum, squares;
} Score;

static inline void score_add(Score *score, double gain)
{
    score->sum += gain;
    score->squares += gain * gain;
}

/* The sum in its own standard errors, so that wider swings gain nothing. */
double score_in_errors(Score score);

/* As many as take about a tenth of a second, if one takes `work` nanoseconds. It goes by a count of
 * operations, and not by the clock. */
gsize steps_draws(double work);

/* Ranks the real score, which is the first, among the `draws` that follow. */
LuckTiming steps_rank(const Score *scores, gsize draws);

LuckTiming luck_random_picks(const Steps *steps);
LuckTiming luck_random_order(const Steps *steps);
