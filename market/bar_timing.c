#include "market/bar_timing.h"

#include <stdlib.h>

#include "market/cases.h"
#include "market/exchange.h"

#define HOUR NANOSECONDS_PER_HOUR
#define DAY NANOSECONDS_PER_DAY
#define WEEK (7 * DAY)
#define YEAR (366 * DAY)
#define SATURDAY 2 /* 1970 began on a Thursday */
#define SATURDAY_NOON (SATURDAY * DAY + 12 * HOUR)

#define STEP_SAMPLES 1001
#define RECENT_STEPS 101
#define LONG_WEEKEND (4 * DAY)
#define SHORTEST_NIGHT (4 * HOUR)     /* as after a holiday's early close in futures */
#define LONGEST_CLOSURE (WEEK + HOUR) /* as in September 2001 */

typedef struct {
    gint64 step;
    bool never_closes;
    const Exchange *exchange;
    guint days;         /* that have bars */
    GHashTable *breaks; /* how often each short pause comes, by break_key() */
} Rhythm;

static gint64 within(gint64 time, gint64 period)
{
    return (time % period + period) % period;
}

/* The time from the bar before. Saturates, since bars may lie over 292 years apart. */
static gint64 pause_before(const Bars *bars, gsize row)
{
    gint64 pause;
    return __builtin_sub_overflow(bars->time[row], bars->time[row - 1], &pause) ? G_MAXINT64
                                                                                : pause;
}

/* Longer bars leave out sessions by design. */
static const Exchange *exchange_for(const Bars *bars, gint64 step)
{
    return step < DAY + 2 * HOUR ? exchange_of(bars) : NULL;
}

static int by_size(const void *a, const void *b)
{
    return (*(const gint64 *)a > *(const gint64 *)b) - (*(const gint64 *)a < *(const gint64 *)b);
}

static gint64 median(gint64 *steps, gsize count)
{
    qsort(steps, count, sizeof *steps, by_size);
    return steps[(count - 1) / 2];
}

static gint64 median_step(const Bars *bars)
{
    gint64 steps[STEP_SAMPLES];
    gsize count = MIN(bars->count - 1, STEP_SAMPLES);
    /* In runs, since single picks at an even stride could all fall on nights. */
    gsize run = 50, stride = (bars->count - 1 - count) / (count / run + 1);
    for (gsize i = 0; i < count; i++)
        steps[i] = pause_before(bars, 1 + i + i / run * stride);
    return median(steps, count);
}

static bool is_pause(const Rhythm *rhythm, gint64 pause)
{
    /* Three quarters more allows for short months, clock changes and a week's late start. */
    return pause - rhythm->step > rhythm->step / 4 * 3;
}

/* It trades on all seven days. Too short a span to show that must trade at all hours instead. */
static bool never_closes(const Bars *bars, const Rhythm *rhythm)
{
    gsize on_weekday[7] = {0};
    guint32 hours = 0;
    bool rests_on_saturday = false;
    for (gsize row = 0; row < bars->count; row++) {
        gint64 in_week = within(bars_local(bars, row), WEEK);
        on_weekday[in_week / DAY]++;
        hours |= 1U << (in_week / HOUR % 24);
        if (row > 0 && is_pause(rhythm, pause_before(bars, row)))
            rests_on_saturday |= within(in_week - SATURDAY_NOON, WEEK) < pause_before(bars, row);
    }
    gsize quietest = bars->count;
    for (int day = 0; day < 7; day++)
        quietest = MIN(quietest, on_weekday[day]);
    return 14 * quietest >= bars->count || (hours == (1U << 24) - 1 && !rests_on_saturday);
}

/* A lunch break has the same length and the same end each day, give or take summer time. */
static gpointer break_key(const Bars *bars, gsize row)
{
    gint64 minute = within(bars_local(bars, row), DAY) / NANOSECONDS_PER_MINUTE;
    gint64 minutes = pause_before(bars, row) / NANOSECONDS_PER_MINUTE;
    return GINT_TO_POINTER(minutes * 24 * 60 + minute);
}

static guint count_breaks(const Rhythm *rhythm, gpointer key)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(rhythm->breaks, key));
}

static void learn_breaks(const Bars *bars, Rhythm *rhythm)
{
    for (gsize row = 1; row < bars->count; row++) {
        gint64 pause = pause_before(bars, row);
        rhythm->days += bars_day(bars, row - 1) != bars_day(bars, row);
        if (is_pause(rhythm, pause) && pause < SHORTEST_NIGHT) {
            gpointer key = break_key(bars, row);
            g_hash_table_insert(rhythm->breaks, key,
                                GUINT_TO_POINTER(count_breaks(rhythm, key) + 1));
        }
    }
}

static bool is_gap(const Bars *bars, const Rhythm *rhythm, gsize row)
{
    gint64 pause = pause_before(bars, row);
    if (!is_pause(rhythm, pause))
        return false;
    const Exchange *exchange = rhythm->exchange;
    gint64 before = bars_day(bars, row - 1), day = bars_day(bars, row);
    if (exchange && day > before + 1 && exchange_covers(exchange, before) &&
        exchange_covers(exchange, day))
        return exchange_count_sessions(exchange, before, day - 1) > 0;
    if (pause < SHORTEST_NIGHT)
        return count_breaks(rhythm, break_key(bars, row)) < MAX(2, rhythm->days / 5);
    return rhythm->never_closes || pause > LONGEST_CLOSURE;
}

void bar_timing_warn_of_gaps(const Bars *bars, const char *name, Warnings *warnings)
{
    g_autoptr(GHashTable) breaks = g_hash_table_new(NULL, NULL);
    Rhythm rhythm = {.step = median_step(bars), .breaks = breaks};
    rhythm.never_closes = never_closes(bars, &rhythm);
    rhythm.exchange = exchange_for(bars, rhythm.step);
    learn_breaks(bars, &rhythm);

    Cases gaps = {0};
    gsize longest = 0;
    for (gsize row = 1; row < bars->count; row++) {
        if (!is_gap(bars, &rhythm, row))
            continue;
        cases_add(&gaps, row);
        if (!longest || pause_before(bars, row) > pause_before(bars, longest))
            longest = row;
    }
    if (gaps.count == 0)
        return;
    bool is_named = exchange_has_holidays(rhythm.exchange);
    warnings_add(warnings, "gaps", "%s: bars are missing in %zu gap%s, %sbetween %s and %s%s%s",
                 name, gaps.count, cases_plural(gaps), gaps.count > 1 ? "the longest " : "",
                 BAR_AT(bars, longest - 1), BAR_AT(bars, longest),
                 is_named ? ", by the calendar " : "", is_named ? rhythm.exchange->name : "");
}

/* Capped, so that it can be added to a time. */
static gint64 step_before(const Bars *bars, gsize row)
{
    return MIN(pause_before(bars, row), 10 * YEAR);
}

gint64 bar_timing_recent_step(const Bars *bars)
{
    gint64 steps[RECENT_STEPS];
    gsize count = MIN(bars->count - 1, RECENT_STEPS);
    for (gsize i = 0; i < count; i++)
        steps[i] = step_before(bars, bars->count - 1 - i);
    return median(steps, count);
}

/* One long hole in the past must not excuse every later one, so a gap counts up to a weekend's. */
gint64 bar_timing_longest_wait(const Bars *bars)
{
    gint64 step = bar_timing_recent_step(bars), gap = step, span = 0;
    gint64 grace = MAX(step, 5 * NANOSECONDS_PER_MINUTE), today = bars_day(bars, bars->count - 1);
    const Exchange *exchange = exchange_for(bars, step);
    if (exchange_has_holidays(exchange) && exchange_covers(exchange, today + 7)) {
        /* Some sources give a daily bar only on the next session. */
        gint64 days = 1, sessions = step > DAY / 2 ? 2 : 1;
        while (exchange_count_sessions(exchange, today, today + days) < sessions)
            days++;
        return days * DAY + HOUR + MIN(grace, DAY / 2); /* the clocks may go back meanwhile */
    }
    bool has_saturday = false;
    for (gsize row = bars->count - 1; row > 0 && span < YEAR; row--) {
        span += step_before(bars, row);
        gap = MAX(gap, MIN(step_before(bars, row), LONG_WEEKEND));
        has_saturday |= bars_local(bars, row) / DAY % 7 == SATURDAY;
    }
    return (has_saturday ? gap : MAX(gap, LONG_WEEKEND)) + grace;
}
