#include "execute/harness/false_universe.h"

#include <string.h>

#include "market/bars.h"

/* A boom or a crash, as the log of a ratio after one bar. It grows with the root of the bars, and
 * differs between members, so that it changes their ranks too. */
#define SHOCK 0.25
#define SHOCK_BARS 16

typedef struct {
    const Universe *real;
    gsize member, count;
    Future future;
    double pivot; /* its last real close, or its first if that is still to come */
    double
        *scale; /* for each false row, what the shock has made of the prices; NaN without a bar */
} Forgery;

/* Holidays stay, as a strategy may know them. A member that is listed goes on to the end, unless
 * the future delists it. One that is not listed yet never is in a flat future, and otherwise starts
 * at another price. */
static void plan_life(Forgery *forgery)
{
    const double *close = universe_closes(forgery->real, forgery->member);
    gsize first, end, count = forgery->count, last = count - 1;
    universe_life(forgery->real, forgery->member, &first, &end);
    while (last > first && isnan(close[last]))
        last--;
    bool is_listed = first < count, has_ended = end < count; /* before the last real row */
    bool is_gone = has_ended || (is_listed ? forgery->future == FUTURE_DELISTED &&
                                                 (forgery->member + count) % 2 == 0
                                           : forgery->future == FUTURE_FLAT);
    forgery->pivot = close[is_listed ? last : first];

    int side = (forgery->future == FUTURE_BOOM) - (forgery->future == FUTURE_CRASH);
    double shock = side * SHOCK * (1 + fmod(0.618034 * (double)(forgery->member + count), 1));
    double scale = is_listed ? 1 : 2;
    for (gsize row = count; row < forgery->real->rows; row++) {
        double step = (double)(row - count);
        scale *= step < SHOCK_BARS ? exp(shock * (sqrt(step + 1) - sqrt(step))) : 1;
        bool has_bar = !is_gone && (row >= end || !isnan(close[row]));
        forgery->scale[row] = has_bar ? scale : NAN;
    }
}

static void forge_prices(const Forgery *forgery, const char *field, double *values)
{
    const char *mirrored = g_str_equal(field, "High")  ? "Low"
                           : g_str_equal(field, "Low") ? "High"
                                                       : field;
    const double *real = universe_series(forgery->real, mirrored, forgery->member);
    double pivot = forgery->pivot;
    for (gsize row = forgery->count; row < forgery->real->rows; row++) {
        bool is_mirrored = forgery->future != FUTURE_FLAT && real[row] > 0;
        values[row] = (is_mirrored ? pivot * pivot / real[row] : pivot) * forgery->scale[row];
    }
}

/* They keep their last value, or take another member's, raised in a boom and lowered in a crash. */
static void forge_others(const Forgery *forgery, const char *field, double *values)
{
    gsize count = forgery->count, members = universe_count(forgery->real);
    gsize other = (forgery->member + 1 + count % MAX(members - 1, 1)) % members;
    const double *real = universe_series(forgery->real, field, other);
    for (gsize row = count; row < forgery->real->rows; row++) {
        double value = forgery->future == FUTURE_FLAT ? values[count - 1] : real[row];
        bool is_shocked = forgery->future == FUTURE_BOOM || forgery->future == FUTURE_CRASH;
        values[row] = isnan(forgery->scale[row]) ? NAN
                      : is_shocked               ? value * forgery->scale[row]
                                                 : value;
    }
}

Universe *false_universe_make(const Universe *universe, gsize count, Future future)
{
    Universe *copy = universe_copy(universe, 0, universe->rows);
    g_autofree double *scale = g_new(double, universe->rows);
    for (gsize member = 0; member < universe_count(universe); member++) {
        Forgery forgery = {universe, member, count, future, .scale = scale};
        plan_life(&forgery);
        for (guint i = 0; i < copy->field_count; i++) {
            const char *field = copy->fields[i];
            bool is_price =
                g_strv_contains((const char *[]){"Open", "High", "Low", "Close", NULL}, field);
            (is_price ? forge_prices : forge_others)(&forgery, field,
                                                     copy->values[i] + member * copy->rows);
        }
    }
    return copy;
}
