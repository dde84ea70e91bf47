/* A portfolio's weights at their own times, on instruments picked at random. Each holding keeps its
 * length and its weights, and so its turnover, and moves to a stand-in that is listed and that no
 * other holding has. A gain is what the picks made beyond the mean of those that are listed. */
#include "base/parallel.h"
#include "results/luck/random.h"
#include "results/luck/steps.h"

#define SEED 3

/* In nanoseconds, roughly. */
#define WORK_TO_HOLD 1.5
#define WORK_TO_PICK 6
#define WORK_OF_STEP 10

typedef guint16 Index;
G_STATIC_ASSERT(MOST_MEMBERS <= G_MAXUINT16);

typedef struct {
    gsize count;
    Index *members;
} List;

/* What the real portfolio did in one step. */
typedef struct {
    const double *weights;
    const float *returns;
    List listed, ended, started, held; /* the first are those that are new */
    double net, market;                /* the sum of the weights, and the mean of the returns */
} Changes;

typedef struct {
    Index *stand_ins; /* by the member that is held */
    List spare;       /* it may still have some that are no longer listed */
} Draw;

static void add(List *list, gsize member)
{
    list->members[list->count++] = (Index)member;
}

static int side_of(const Changes *changes, gsize member)
{
    if (!changes->weights || isnan(changes->returns[member]))
        return 0;
    return (changes->weights[member] > 0) - (changes->weights[member] < 0);
}

static void go_to_step(Changes *now, const Steps *steps, gsize step)
{
    const Changes old = step > 0 ? *now : (Changes){0};
    now->weights = steps->list[step].weights;
    now->returns = steps->returns + step * steps->members;
    now->listed.count = now->ended.count = now->started.count = now->held.count = 0;
    double net = 0, sum = 0, count = 0;
    for (gsize i = 0; i < steps->members; i++) {
        int before = side_of(&old, i), side = side_of(now, i);
        if (before != 0 && side != before)
            add(&now->ended, i);
        if (isnan(now->returns[i]))
            continue;
        if (!old.returns || isnan(old.returns[i]))
            add(&now->listed, i);
        if (side != 0 && side != before)
            add(&now->started, i);
        if (side != 0)
            add(&now->held, i);
        net += now->weights[i];
        sum += now->returns[i];
        count++;
    }
    now->net = net;
    now->market = count > 0 ? sum / count : 0;
}

/* There is always one, as no more are held than are listed. */
static Index pick(List *spare, const float *returns, Random *random)
{
    for (;;) {
        Index *slot = &spare->members[random_below(random, spare->count)], picked = *slot;
        *slot = spare->members[--spare->count];
        if (!isnan(returns[picked]))
            return picked;
    }
}

static double follow(Draw *draw, const Changes *now, Random *random)
{
    for (gsize i = 0; i < now->listed.count; i++)
        add(&draw->spare, now->listed.members[i]);
    for (gsize i = 0; i < now->ended.count; i++)
        add(&draw->spare, draw->stand_ins[now->ended.members[i]]);
    for (gsize i = 0; i < now->started.count; i++)
        draw->stand_ins[now->started.members[i]] = pick(&draw->spare, now->returns, random);
    double gain = -now->net * now->market;
    for (gsize i = 0; i < now->held.count; i++) {
        Index member = now->held.members[i], *stand_in = &draw->stand_ins[member];
        if (isnan(now->returns[*stand_in]))
            *stand_in = pick(&draw->spare, now->returns, random);
        gain += now->weights[member] * now->returns[*stand_in];
    }
    return gain;
}

static double real_gain(const Changes *now)
{
    double gain = -now->net * now->market;
    for (gsize i = 0; i < now->held.count; i++)
        gain += now->weights[now->held.members[i]] * now->returns[now->held.members[i]];
    return gain;
}

/* Picks that swing more with a rising market gain without skill. `product` is the sum of each gain
 * times the market's return. Beta is fitted with hindsight, so it can only lower a score. */
static Score less_beta(Score own, double product, Score market, double count)
{
    double beta = (product - own.sum * market.sum / count) /
                  (market.squares - market.sum * market.sum / count);
    Score rest = {own.sum - beta * market.sum,
                  own.squares - 2 * beta * product + beta * beta * market.squares};
    return score_in_errors(rest) < score_in_errors(own) ? rest : own;
}

/* Free `listed.members` with g_free(). */
static Changes changes_new(gsize members)
{
    Index *lists = g_new(Index, 4 * members);
    return (Changes){.listed.members = lists,
                     .ended.members = lists + members,
                     .started.members = lists + 2 * members,
                     .held.members = lists + 3 * members};
}

typedef struct {
    const Steps *steps;
    gsize count;
    Score market, *scores; /* the real one, then those of the draws */
} Trial;

/* All draws share one stream of random numbers, step by step. A part of them can find its own
 * numbers in it only if no pick is ever made again. */
static void make_draws(gsize first, gsize end, void *user)
{
    const Trial *trial = user;
    gsize members = trial->steps->members, count = end - first;
    Changes now = changes_new(members);
    g_autofree Index *lists = now.listed.members, *room = g_new0(Index, 2 * members * count);
    g_autofree Draw *draws = g_new(Draw, count);
    g_autofree Score *scores = g_new0(Score, count);
    g_autofree double *products = g_new0(double, count);
    for (gsize i = 0; i < count; i++)
        draws[i] = (Draw){room + 2 * i * members, {0, room + (2 * i + 1) * members}};
    Random random = {SEED};
    for (gsize step = 0; step < trial->steps->count; step++) {
        go_to_step(&now, trial->steps, step);
        random = random_after(random.state, first * now.started.count);
        for (gsize i = 0; i < count; i++) {
            double gain = follow(&draws[i], &now, &random);
            score_add(&scores[i], gain);
            products[i] += gain * now.market;
        }
        random = random_after(random.state, (trial->count - end) * now.started.count);
    }
    for (gsize i = 0; i < count; i++)
        trial->scores[1 + first + i] =
            less_beta(scores[i], products[i], trial->market, (double)trial->steps->count);
}

static bool has_delisting(const Steps *steps)
{
    for (gsize i = steps->members; i < steps->count * steps->members; i++)
        if (isnan(steps->returns[i]) && !isnan(steps->returns[i - steps->members]))
            return true;
    return false;
}

LuckTiming luck_random_picks(const Steps *steps)
{
    Changes now = changes_new(steps->members);
    g_autofree Index *lists = now.listed.members;
    Score real = {0}, market = {0};
    double work = 0, product = 0;
    bool has_held = false, changes_picks = false;
    for (gsize step = 0; step < steps->count; step++) {
        go_to_step(&now, steps, step);
        changes_picks |= has_held && now.started.count > now.listed.count;
        has_held |= now.held.count > 0;
        work += WORK_OF_STEP + WORK_TO_HOLD * (double)now.held.count +
                WORK_TO_PICK * (double)now.started.count;
        double gain = real_gain(&now);
        score_add(&real, gain);
        score_add(&market, now.market);
        product += gain * now.market;
    }

    if (!changes_picks) /* they may have been chosen with hindsight */
        return luck_rank(0, 0);
    gsize count = steps_draws(work);
    g_autofree Score *scores = g_new0(Score, count + 1);
    scores[0] = less_beta(real, product, market, (double)steps->count);
    parallel_for(count, has_delisting(steps) ? 0 : work, make_draws,
                 &(Trial){steps, count, market, scores});
    return steps_rank(scores, count);
}
