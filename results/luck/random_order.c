/* A portfolio's weights on their own instruments, at random times. A gain is what a weight's
 * departure from its mean made on a return's departure from its mean, so a steady holding has none.
 *
 * The means are those of the earlier weights and of the later returns. Returns make the weights
 * that follow them, and means that overlapped would flatter every rule that buys what has fallen.
 * For the same reason the steps are shuffled, and not shifted. */
#include "base/parallel.h"
#include "results/luck/random.h"
#include "results/luck/steps.h"

#define SEED 4

/* In nanoseconds, roughly. */
#define WORK_OF_LANES 1.5
#define WORK_OF_STEP 10

#define LANES 4
typedef float Lanes __attribute__((vector_size(LANES * sizeof(float))));

/* For each step, a row of the members whose weights change. Both are 0 where one is not listed. */
typedef struct {
    const Steps *steps;
    GArray *members; /* of gsize */
    gsize width;
    Lanes *weights, *returns;
    Score *scores; /* the real one, then those of the draws */
} Table;

#define CELL(table, field, step, column)                                                           \
    (table)->field[(step) * (table)->width + (column) / LANES][(column) % LANES]

/* Of the steps that have been seen. */
typedef struct {
    double count, sum;
} Mean;

static float return_at(const Table *table, gsize step, gsize column)
{
    return table->steps
        ->returns[step * table->steps->members + g_array_index(table->members, gsize, column)];
}

static GArray *list_changing(const Steps *steps)
{
    g_autofree const double **first = g_new0(const double *, steps->members);
    g_autofree bool *changes = g_new0(bool, steps->members);
    for (gsize step = 0; step < steps->count; step++)
        for (gsize i = 0; i < steps->members; i++) {
            if (isnan(steps->returns[step * steps->members + i]))
                continue;
            first[i] = first[i] ?: &steps->list[step].weights[i];
            changes[i] |= steps->list[step].weights[i] != *first[i];
        }
    GArray *members = g_array_new(FALSE, FALSE, sizeof(gsize));
    for (gsize i = 0; i < steps->members; i++)
        if (changes[i])
            g_array_append_val(members, i);
    return members;
}

/* `value` is a sum over `bars`. It is scaled down while there is little to compare it with. */
static double depart(Mean *mean, double value, double bars)
{
    Mean old = *mean;
    *mean = (Mean){old.count + bars, old.sum + value};
    return old.count > 0 ? (value - old.sum / old.count * bars) * sqrt(old.count / mean->count) : 0;
}

static void fill_table(Table *table)
{
    const Steps *steps = table->steps;
    gsize columns = table->members->len;
    g_autofree Mean *earlier = g_new0(Mean, columns), *later = g_new0(Mean, columns);
    for (gsize step = 0, back = steps->count - 1; step < steps->count; step++, back--)
        for (gsize i = 0; i < columns; i++) {
            double weight = steps->list[step].weights[g_array_index(table->members, gsize, i)];
            if (!isnan(return_at(table, step, i)))
                CELL(table, weights, step, i) = (float)depart(&earlier[i], weight, 1);
            if (!isnan(return_at(table, back, i)))
                CELL(table, returns, back, i) = (float)depart(&later[i], return_at(table, back, i),
                                                              (double)steps->list[back].length);
        }
}

/* Weights with no skill gain nothing on average in their own order. This makes it so in any. */
static void centre_weights(Table *table)
{
    gsize columns = table->members->len;
    g_autofree Mean *means = g_new0(Mean, columns);
    for (gsize step = 0; step < table->steps->count; step++)
        for (gsize i = 0; i < columns; i++) {
            means[i].count += !isnan(return_at(table, step, i));
            means[i].sum += CELL(table, weights, step, i);
        }
    for (gsize step = 0; step < table->steps->count; step++)
        for (gsize i = 0; i < columns; i++)
            if (!isnan(return_at(table, step, i)))
                CELL(table, weights, step, i) -= (float)(means[i].sum / means[i].count);
}

static Score score_of(const Table *table, const gsize *order, gsize count)
{
    Score score = {0};
    for (gsize step = 0; step < count; step++) {
        const Lanes *weights = table->weights + order[step] * table->width,
                    *returns = table->returns + step * table->width;
        Lanes gains = {0};
        for (gsize i = 0; i < table->width; i++)
            gains += weights[i] * returns[i];
        score_add(&score, gains[0] + gains[1] + gains[2] + gains[3]);
    }
    return score;
}

static void make_draws(gsize first, gsize end, void *user)
{
    const Table *table = user;
    gsize count = table->steps->count;
    g_autofree gsize *order = g_new0(gsize, count);
    Random random = random_after(SEED, first * count);
    for (gsize draw = first; draw < end; draw++) {
        for (gsize i = 0; i < count; i++) {
            gsize other = random_below(&random, i + 1);
            order[i] = order[other];
            order[other] = i;
        }
        table->scores[1 + draw] = score_of(table, order, count);
    }
}

LuckTiming luck_random_order(const Steps *steps)
{
    g_autoptr(GArray) members = list_changing(steps);
    gsize width = (members->len + LANES - 1) / LANES;
    g_autofree Lanes *weights = g_new0(Lanes, steps->count * width),
                     *returns = g_new0(Lanes, steps->count * width);
    double work = (double)steps->count * (WORK_OF_STEP + WORK_OF_LANES * (double)width);
    gsize draws = steps_draws(work);
    g_autofree Score *scores = g_new(Score, draws + 1);
    Table table = {steps, members, width, weights, returns, scores};
    fill_table(&table);
    g_autofree gsize *order = g_new(gsize, steps->count);
    for (gsize i = 0; i < steps->count; i++)
        order[i] = i;
    scores[0] = score_of(&table, order, steps->count);
    centre_weights(&table);
    parallel_for(draws, work, make_draws, &table);
    return steps_rank(scores, draws);
}
