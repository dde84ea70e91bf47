#include "results/luck/steps.h"

#include "results/metrics/weights.h"

/* Weights that stand for long are cut into shorter steps, to give a standard error. */
#define FEWEST_STEPS 250

/* One of this many, the real weights included, is the least that can pass. */
#define DRAWS_IN_ROUND 40
#define MOST_ROUNDS 25
#define MOST_WORK 1e8

/* Gains that are this small in all are rounding, and scores that are this close tie. */
#define SMALLEST_SQUARES 1e-14
#define ROUNDING 1e-6

static GArray *cut_steps(const Allocation *allocation, gsize last_bar)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(Step));
    gsize first = allocation_first_holding(allocation),
          end = rebalances_before(allocation, last_bar);
    for (gsize i = first; i < end; i++) {
        ptrdiff_t bar = allocation->bars[i],
                  next = i + 1 < end ? allocation->bars[i + 1] : (ptrdiff_t)last_bar,
                  stride = ((ptrdiff_t)last_bar - allocation->bars[first]) / FEWEST_STEPS;
        for (ptrdiff_t pieces = MAX((next - bar) / MAX(stride, 1), 1); pieces > 0; pieces--) {
            Step step = {bar, (gsize)((next - bar) / pieces), allocation_row(allocation, i)};
            g_array_append_val(list, step);
            bar += (ptrdiff_t)step.length;
        }
    }
    return list;
}

static double return_of(const Listing *listing, Quote from, Quote to)
{
    double value = to.price;
    for (gsize i = from.bar + 1; listing->dividend && i <= to.bar; i++)
        value += listing->dividend[i];
    for (gsize i = from.bar + from.is_close; listing->funding && i < to.bar + to.is_close; i++)
        value -= listing->funding[i] * from.price;
    float change = (float)(value / from.price - 1);
    return from.price > 0 && isfinite(change) ? change : 0;
}

static void measure_member(Steps *steps, const Listing *listing)
{
    gsize first = listing_fill(listing, BEFORE_BARS).bar, last = listing->bar_count - 1;
    while (last > 0 && isnan(listing->close[last]))
        last--;
    Quote from = {0};
    bool has_started = false;
    for (gsize i = 0; i < steps->count; i++) {
        ptrdiff_t bar = steps->list[i].bar, next = bar + (ptrdiff_t)steps->list[i].length;
        float *change = &steps->returns[i * steps->members + listing->index];
        *change = NAN;
        if (bar + 1 < (ptrdiff_t)first || bar >= (ptrdiff_t)last)
            continue;
        from = has_started ? from : listing_fill(listing, bar);
        has_started = true;
        Quote to = next >= (ptrdiff_t)last      ? (Quote){last, true, listing->close[last]}
                   : next < (ptrdiff_t)from.bar ? from
                                                : listing_fill(listing, next);
        *change = (float)return_of(listing, from, to);
        from = to;
    }
}

Steps steps_of(const Bars *bars, const Ledger *ledger)
{
    GArray *list = cut_steps(ledger->allocation, bars->count - 1);
    Steps steps = {list->len, .members = ledger->allocation->instruments};
    steps.list = (Step *)g_array_free(list, FALSE);
    steps.returns = g_new(float, steps.count *steps.members);
    for (gsize i = 0; i < steps.members; i++) {
        Listing listing = listing_of(bars, ledger, i);
        measure_member(&steps, &listing);
    }
    return steps;
}

void steps_clear(Steps *steps)
{
    g_free(steps->list);
    g_free(steps->returns);
}

gsize steps_draws(double work)
{
    double rounds = fmin(fmax(MOST_WORK / DRAWS_IN_ROUND / work, 1), MOST_ROUNDS);
    return work > 0 ? (gsize)rounds * DRAWS_IN_ROUND - 1 : 0;
}

double score_in_errors(Score score)
{
    return score.sum / sqrt(score.squares + SMALLEST_SQUARES);
}

LuckTiming steps_rank(const Score *scores, gsize draws)
{
    gsize beaten = 0;
    for (gsize i = 1; i <= draws; i++)
        beaten += score_in_errors(scores[0]) > score_in_errors(scores[i]) + ROUNDING;
    return luck_rank(draws, beaten);
}
