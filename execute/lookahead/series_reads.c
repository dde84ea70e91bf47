#include "execute/lookahead/series_reads.h"

#include <math.h>

#include "execute/backtest.h"

/* How many values of each series are compared, back from the bar. */
#define WINDOW 64

/* A planted value is this many times the largest of the series, to pass any threshold. */
#define EXTREME 1000

/* A series marks rare events if it takes a new value on fewer than one bar in so many. */
#define RARE 3
#define MOST_FOLLOWED 6 /* bars, in all */

/* The first is the real future. */
static const Future FUTURES[] = {FUTURE_NONE, FUTURE_FLAT, FUTURE_BOOM, FUTURE_CRASH};
#define SIGHTS G_N_ELEMENTS(FUTURES)

/* What the strategy held when it had finished the bar. */
typedef struct {
    StrategySeries series; /* each row has WINDOW values, the latest first */
    bool has_changed_order;
} Sight;

typedef struct {
    Evidence *evidence;
    gsize bar;
    Variation runs[SIGHTS];
    Sight sights[SIGHTS];
} Sitting;

static void sitting_clear(Sitting *sitting)
{
    for (gsize i = 0; i < SIGHTS; i++) {
        series_clear(&sitting->sights[i].series);
        json_decref(sitting->runs[i].planted);
    }
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sitting, sitting_clear)

static void take_sight(gsize index, const Backtest *other, const GError *error G_GNUC_UNUSED,
                       void *user)
{
    Sitting *sitting = user;
    Finding finding = evidence_compare(sitting->evidence, &sitting->runs[index], other);
    if (!finding.is_conclusive)
        return;
    gsize count = (other->own_bars ?: sitting->evidence->job.bars)->count;
    gsize rows = json_array_size(other->series.list);
    Sight *sight = &sitting->sights[index];
    *sight = (Sight){other->series, finding.changed_bar != NO_BAR};
    json_incref(sight->series.list);
    sight->series.values = g_new0(double, (rows * WINDOW) + 1);
    for (gsize row = 0; row < rows; row++)
        for (gsize age = 0; age < MIN(WINDOW, sitting->bar + 1); age++)
            sight->series.values[row * WINDOW + age] =
                other->series.values[row * count + sitting->bar - age];
}

static bool sit(Sitting *sitting, GError **error)
{
    return backtest_run_many(&sitting->evidence->job, sitting->runs, SIGHTS, take_sight, sitting,
                             error);
}

static double largest_in(const double *window)
{
    double largest = 0;
    for (gsize age = 0; age < WINDOW; age++)
        largest = isfinite(window[age]) ? fmax(largest, fabs(window[age])) : largest;
    return largest;
}

/* Returns what a false future made of that value, or NULL if none changed it. A filter that works
 * on a whole series at once leaves rounding errors, which are large only beside a value near 0. */
static const double *find_other_value(const Sitting *futures, gsize row, gsize age)
{
    const StrategySeries *real = &futures->sights[0].series;
    const double *window = real->values + row * WINDOW;
    for (gsize i = 1; i < SIGHTS; i++) {
        const StrategySeries *other = &futures->sights[i].series;
        if (g_strcmp0(series_name(real, row), series_name(other, row)) != 0)
            continue;
        const double *value = &other->values[row * WINDOW + age];
        if (!is_same_value(window[age], *value) &&
            !(fabs(window[age] - *value) <= 1e-9 * largest_in(window)))
            return value;
    }
    return NULL;
}

static bool is_unsettled(const Sitting *futures, gsize row)
{
    for (gsize age = 0; age < WINDOW; age++)
        if (find_other_value(futures, row, age))
            return true;
    return false;
}

/* The first run gets nothing planted, and so shows whether the trace can be repeated at all. */
static void plant_row(const Sitting *futures, gsize row, Sitting *trial)
{
    double extreme = EXTREME * (1 + largest_in(futures->sights[0].series.values + row * WINDOW));
    for (gsize age = 0; age < WINDOW; age++) {
        const double *other = find_other_value(futures, row, age);
        for (gsize i = 1; other && i < SIGHTS; i++) {
            const double values[SIGHTS] = {0, *other, extreme, -extreme};
            json_array_append_new(trial->runs[i].planted,
                                  json_pack("[I, I, o]", (json_int_t)row,
                                            (json_int_t)(futures->bar - age),
                                            json_number_or_null(values[i])));
        }
    }
}

static bool differs(const Sight *sight, const Sight *real)
{
    return sight->series.list &&
           (sight->has_changed_order || sight->series.trace != real->series.trace);
}

/* Whether next() reads an unsettled value in any of these rows. */
static bool try_planting(const Sitting *futures, const gsize *rows, gsize count, bool *is_read,
                         GError **error)
{
    g_auto(Evidence) aside = evidence_start(&futures->evidence->job, futures->evidence->full);
    g_auto(Sitting) trial = {&aside, .bar = futures->bar};
    for (gsize i = 0; i < SIGHTS; i++)
        trial.runs[i] = (Variation){.last_bar = futures->bar, .planted = json_array()};
    for (gsize i = 0; i < count; i++)
        plant_row(futures, rows[i], &trial);
    if (!sit(&trial, error))
        return false;
    const Sight *real = &futures->sights[0];
    bool is_steady = trial.sights[0].series.list && !differs(&trial.sights[0], real);
    *is_read = false;
    for (gsize i = 1; i < SIGHTS; i++)
        *is_read |= is_steady && differs(&trial.sights[i], real);
    return true;
}

static void blame(const Sitting *futures, gsize row)
{
    g_free(futures->evidence->series);
    futures->evidence->series = g_strdup(series_name(&futures->sights[0].series, row));
}

/* Halves the rows until it has the one that is read. */
static bool find_read_row(const Sitting *futures, const gsize *rows, gsize count, GError **error)
{
    bool is_read;
    if (!try_planting(futures, rows, count, &is_read, error))
        return false;
    if (!is_read)
        return true;
    while (count > 1) {
        gsize half = count / 2;
        if (!try_planting(futures, rows, half, &is_read, error))
            return false;
        rows += is_read ? 0 : half;
        count = is_read ? half : count - half;
    }
    futures->evidence->read_bar = futures->bar;
    blame(futures, *rows);
    return true;
}

bool series_reads_examine(Evidence *evidence, gsize bar, SeriesState *state, GError **error)
{
    g_auto(Sitting) futures = {evidence, bar, .runs = {{.last_bar = bar}}};
    for (gsize i = 0; i < SIGHTS; i++) {
        if (i > 0)
            futures.runs[i] = evidence_cut(evidence, bar, FUTURES[i]);
        futures.runs[i].planted = json_array();
    }
    if (!sit(&futures, error))
        return false;
    bool is_conclusive = false;
    for (gsize i = 1; i < SIGHTS; i++)
        is_conclusive |= futures.sights[i].series.list != NULL;

    gsize rows[MOST_SERIES], count = 0;
    for (gsize row = 0; row < json_array_size(futures.sights[0].series.list); row++)
        if (is_unsettled(&futures, row))
            rows[count++] = row;
    *state = count > 0 ? SERIES_UNSETTLED : is_conclusive ? SERIES_SETTLED : SERIES_UNKNOWN;
    if (count == 0 || evidence->read_bar != NO_BAR)
        return true;
    blame(&futures, rows[0]);
    bool is_plain = count == 1 && evidence_is_found(evidence);
    return is_plain || find_read_row(&futures, rows, count, error);
}

/* Returns the bar of one that is well past the warm-up, or NO_BAR. */
static gsize find_rare_event(const Evidence *evidence, gsize row)
{
    const StrategySeries *series = &evidence->full->series;
    gsize count = evidence->tested->count, events = 0, found = NO_BAR;
    const double *values = series->values + row * count;
    for (gsize bar = 1; bar + MOST_FOLLOWED < count; bar++) {
        bool is_event = fabs(values[bar]) > 0 && values[bar] != values[bar - 1];
        events += is_event;
        found = is_event && bar > series->warmup + WINDOW ? MIN(found, bar) : found;
    }
    return events * RARE < count ? found : NO_BAR;
}

bool series_reads_follow_events(Evidence *evidence, GError **error)
{
    gsize left = MOST_FOLLOWED;
    for (gsize row = 0; row < MOST_SERIES; row++) {
        gsize bar = evidence->changed_rows >> row & 1 ? find_rare_event(evidence, row) : NO_BAR;
        SeriesState state = bar == NO_BAR ? SERIES_SETTLED : SERIES_UNSETTLED;
        for (; state == SERIES_UNSETTLED && left > 0 && !evidence_is_found(evidence); left--)
            if (!series_reads_examine(evidence, bar++, &state, error))
                return false;
    }
    return true;
}
