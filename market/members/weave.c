#include "market/members/weave.h"

#include <string.h>

#include "base/message.h"
#include "market/bar_size.h"
#include "market/flow_columns.h"

#define INDEX_START 100
#define FEWEST_FOR_SIZE 6  /* bars, to tell how long they are */
#define LONGEST_ABSENCE 30 /* days */

/* A thinly traded instrument misses most bars, and a short one may show too few of them. */
static bool may_have_size(const Listing *listing, gint64 size)
{
    const Bars *bars = listing->bars;
    if (listing->bar_size <= size)
        return listing->bar_size == size;
    if (bars->count < FEWEST_FOR_SIZE)
        return size >= SIZE_OF_DAY || bars->time[0] % SIZE_OF_DAY != 0;
    gsize steps = 0;
    for (gsize row = 1; row < bars->count; row++)
        steps += bars->time[row - 1] + size == bars->time[row];
    return steps >= FEWEST_FOR_SIZE;
}

static bool settle_size(const GPtrArray *listings, gint64 *size, GError **error)
{
    const Listing *finest = listings->pdata[0];
    FOR_EACH_POINTER (const Listing, listing, listings)
        finest = listing->bar_size < finest->bar_size ? listing : finest;
    *size = finest->bar_size;
    FOR_EACH_POINTER (const Listing, listing, listings)
        if (!may_have_size(listing, *size))
            return error_set(error, ERROR_INPUT,
                             "%s has %s bars, but %s has %s bars\n"
                             "give every instrument of a universe bars of one size",
                             finest->name, SHORT(bar_size_describe(*size)), listing->name,
                             SHORT(bar_size_describe(listing->bar_size)));
    return true;
}

static bool settle_clock(const GPtrArray *listings, gint64 size, Clock *clock, GError **error)
{
    const Listing *first = listings->pdata[0];
    *clock = first->bars->clock;
    FOR_EACH_POINTER (const Listing, listing, listings) {
        const Clock *own = &listing->bars->clock;
        if (size < SIZE_OF_DAY && !own->zone != !clock->zone)
            return error_set(error, ERROR_INPUT,
                             "the times of %s have a zone, but those of %s have none\n" PASS(
                                 "timezone") " with the zone that they are in",
                             (own->zone ? listing : first)->name,
                             (own->zone ? first : listing)->name);
        if (size >= SIZE_OF_DAY ? own->zone != clock->zone || !own->is_dated
                                : own->zone != clock->zone) {
            clock->zone = size < SIZE_OF_DAY ? ZONE_UTC : NULL;
            clock->is_dated = clock->is_written = false;
        }
        if (!g_str_equal(own->calendar, clock->calendar))
            memset(clock->calendar, 0, sizeof clock->calendar);
    }
    return true;
}

/* Of two bars on one date, the later will stand. */
static void take_dates(Bars *bars)
{
    for (gsize row = 0; row < bars->count; row++)
        bars->time[row] = bars_day(bars, row) * SIZE_OF_DAY;
}

typedef struct {
    gint64 last_day;
    bool is_split; /* an instrument has two bars in it */
} Period;

static Period *period_of(GHashTable *periods, gint64 size, gint64 time)
{
    gpointer key = GINT_TO_POINTER(bar_size_period(size, day_number(time)));
    if (!g_hash_table_contains(periods, key))
        g_hash_table_insert(periods, key, g_memdup2(&(Period){G_MININT64, false}, sizeof(Period)));
    return g_hash_table_lookup(periods, key);
}

/* Gives the bars of one week or month the latest date that any of them has. */
static void share_periods(const GPtrArray *listings, gint64 size, Warnings *warnings)
{
    g_autoptr(GHashTable) periods = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    FOR_EACH_POINTER (const Listing, listing, listings) {
        const Period *before = NULL;
        for (gsize row = 0; row < listing->bars->count; row++) {
            Period *period = period_of(periods, size, listing->bars->time[row]);
            period->last_day = MAX(period->last_day, day_number(listing->bars->time[row]));
            period->is_split |= period == before;
            before = period;
        }
    }
    FOR_EACH_POINTER (const Listing, listing, listings)
        for (gsize row = 0; row < listing->bars->count; row++) {
            gint64 *time = &listing->bars->time[row];
            const Period *period = period_of(periods, size, *time);
            gint64 shared = period->is_split ? *time : period->last_day * SIZE_OF_DAY;
            if (shared != *time && !warnings_has(warnings, "shared_dates"))
                warnings_add(warnings, "shared_dates",
                             "the %s bars of one period have different dates, so they share the "
                             "latest: the bar of %s dated %s is in the row of %s",
                             SHORT(bar_size_describe(size)), listing->name, BAR_TIME(*time),
                             BAR_TIME(shared));
            *time = shared;
        }
}

static void add_times(Bars *all, const Bars *own)
{
    gsize start = bars_find(all, own->time[0]), count = 0;
    if (all->count - start >= own->count &&
        memcmp(all->time + start, own->time, own->count * sizeof(gint64)) == 0)
        return;
    gint64 *merged = g_new(gint64, all->count + own->count);
    for (gsize a = 0, b = 0; a < all->count || b < own->count;) {
        bool takes_own = a == all->count || (b < own->count && own->time[b] < all->time[a]);
        gint64 time = takes_own ? own->time[b++] : all->time[a++];
        if (count == 0 || time != merged[count - 1])
            merged[count++] = time;
    }
    g_free(all->time);
    all->time = merged;
    all->count = count;
}

/* The close, then the others as they come, and the flows last. */
static GPtrArray *list_fields(const GPtrArray *listings)
{
    GPtrArray *fields = g_ptr_array_new();
    g_ptr_array_add(fields, (char *)STANDARD_NAMES[COLUMN_CLOSE]);
    for (int flows = 0; flows < 2; flows++)
        FOR_EACH_POINTER (const Listing, listing, listings)
            for (guint i = 0; i < listing->bars->column_count && fields->len <= MOST_FIELDS; i++) {
                char *name = listing->bars->names[i];
                if (listing->bars->columns[i] && flow_is_named(name) == flows &&
                    !g_ptr_array_find_with_equal_func(fields, name, g_str_equal, NULL))
                    g_ptr_array_add(fields, name);
            }
    return fields;
}

static const double *find_values(const Bars *bars, const char *field)
{
    for (guint i = 0; i < bars->column_count; i++)
        if (g_str_equal(bars->names[i], field))
            return bars->columns[i] ?: i < COLUMN_CLOSE ? bars->columns[COLUMN_CLOSE] : NULL;
    return NULL;
}

static void lay_member(Bars *all, gsize member, const Bars *own)
{
    Universe *universe = all->universe;
    for (guint field = 0; field < universe->field_count; field++) {
        double *to = universe->values[field] + member * all->count;
        double missing = flow_is_named(universe->fields[field]) ? 0 : NAN;
        const double *from = find_values(own, universe->fields[field]);
        for (gsize row = 0, next = 0; row < all->count; row++) {
            to[row] = missing;
            for (; from && next < own->count && own->time[next] == all->time[row]; next++)
                to[row] = from[next];
        }
    }
}

static bool has_ended(const Bars *bars, gsize member)
{
    const double *close = universe_closes(bars->universe, member);
    gsize first, end, longest = 0;
    universe_life(bars->universe, member, &first, &end);
    for (gsize row = first, gap = 0; row < end; row++) {
        gap = isnan(close[row]) ? gap + 1 : 0;
        longest = MAX(longest, gap);
    }
    gsize missed = bars->count - end;
    return (missed >= 2 && missed > longest) ||
           day_number(bars->time[bars->count - 1]) - day_number(bars->time[end - 1]) >
               LONGEST_ABSENCE;
}

static bool check_room(const Bars *bars, gsize members, gsize fields, GError **error)
{
    if (fields > MOST_FIELDS)
        return error_set(error, ERROR_INPUT,
                         "the universe has more than the limit of %d numeric columns\n"
                         "remove those that the strategy does not use",
                         MOST_FIELDS);
    return bars->count * members * fields <= BARS_MAX_BYTES / sizeof(double) ||
           error_set(error, ERROR_INPUT,
                     "%zu instruments with %zu columns on %zu times pass the limit of 4 GiB\n"
                     "choose a period with " SETTING("from") " and " SETTING("to") ", or fewer "
                                                                                   "with " SETTING(
                                                                                       "symbol"),
                     members, fields, bars->count);
}

Bars *weave(const GPtrArray *listings, Warnings *warnings, GError **error)
{
    g_autoptr(Bars) bars = bars_new();
    gint64 size;
    if (!settle_size(listings, &size, error) || !settle_clock(listings, size, &bars->clock, error))
        return NULL;
    for (guint i = 0; i < listings->len && size >= SIZE_OF_DAY; i++)
        take_dates(((Listing *)listings->pdata[i])->bars);
    if (size >= SIZE_OF_WEEK)
        share_periods(listings, size, warnings);
    g_autoptr(GPtrArray) fields = list_fields(listings);
    FOR_EACH_POINTER (const Listing, listing, listings) {
        add_times(bars, listing->bars);
        if (!check_room(bars, listings->len, fields->len, error))
            return NULL;
    }
    bars_reserve(bars, bars->count);
    bars->universe = universe_new(g_ptr_array_new_full(listings->len, member_free), bars->count);
    FOR_EACH_POINTER (const Listing, listing, listings) {
        Member member = {g_strdup(listing->symbol), g_strdup(listing->sha256),
                         json_incref(listing->settings),
                         .has_only_closes = listing_has_only_closes(listing)};
        g_ptr_array_add(bars->universe->members, g_memdup2(&member, sizeof member));
    }
    FOR_EACH_POINTER (const char, field, fields)
        universe_add_field(bars->universe, field);
    FOR_EACH_POINTER (Listing, listing, listings) {
        lay_member(bars, listing_index, listing->bars);
        g_clear_pointer(&listing->bars, bars_free);
        Member *member = bars->universe->members->pdata[listing_index];
        member->has_ended = has_ended(bars, listing_index);
    }
    return g_steal_pointer(&bars);
}

/* One that misses the last rows, and has not ended, is on holiday. So its next bar will not change
 * the index before it. */
static void add_returns(const Universe *universe, gsize member, double *sums, double *counts)
{
    const double *close = universe_closes(universe, member);
    const double *dividend = universe_series(universe, FLOW_DIVIDEND, member);
    gsize first, end;
    universe_life(universe, member, &first, &end);
    end = universe_member(universe, member)->has_ended ? end : universe->rows;
    double before = close[first];
    for (gsize row = first + 1; row < end; row++) {
        double now = isnan(close[row]) ? before : close[row];
        if (before > 0 && now > 0) {
            sums[row] += (now + (dividend ? dividend[row] : 0)) / before - 1;
            counts[row]++;
        }
        before = now;
    }
}

void weave_index(Bars *bars)
{
    g_autofree double *sums = g_new0(double, bars->count), *counts = g_new0(double, bars->count);
    for (gsize member = 0; member < universe_count(bars->universe); member++)
        add_returns(bars->universe, member, sums, counts);
    double level = INDEX_START;
    for (gsize row = 0; row < bars->count; row++) {
        level *= counts[row] > 0 ? 1 + sums[row] / counts[row] : 1;
        for (Column column = 0; column < STANDARD_COLUMNS; column++)
            bars->columns[column][row] = column == COLUMN_VOLUME ? NAN : level;
    }
}

Bars *weave_take_out(const Bars *bars, gsize member)
{
    const Universe *universe = bars->universe;
    Bars *own = bars_new();
    own->clock = bars->clock;
    for (guint field = 0; field < universe->field_count; field++) {
        const double *values = universe->values[field] + member * universe->rows;
        bool has_any = false;
        for (gsize row = 0; row < bars->count && !has_any; row++)
            has_any = !isnan(values[row]);
        if (has_any && !g_strv_contains((const char **)own->names, universe->fields[field]))
            bars_add_column(own, universe->fields[field]);
    }
    bars_reserve(own, bars->count);
    const double *close = universe_closes(universe, member);
    for (guint i = 0; i < own->column_count; i++) {
        const double *values = universe_series(universe, own->names[i], member);
        own->count = 0;
        for (gsize row = 0; row < bars->count; row++)
            if (!isnan(close[row])) {
                own->time[own->count] = bars->time[row];
                own->columns[i][own->count++] = values ? values[row] : NAN;
            }
    }
    return own;
}
