#include "results/price_moves.h"

#include <math.h>

#include "results/metrics/calendar.h"

#define NO_MOVE '.'

static const struct {
    const char *name;
    Span span;
    gint64 longest_period;
} LEVELS[] = {
    {"days", SPAN_DAY, NANOSECONDS_PER_DAY},
    {"weeks", SPAN_WEEK, 14 * NANOSECONDS_PER_DAY},
    {"months", SPAN_MONTH, G_MAXINT64},
};

/* The last bar in the span of `first`. Strides double, as a span may hold one bar or millions. */
static gsize last_in_span(const Bars *bars, Span span, gsize first)
{
    gint64 number = span_number(span, bars_local(bars, first));
    gsize last = first;
    for (gsize stride = 1; stride > 0;) {
        bool is_inside = last + stride < bars->count &&
                         span_number(span, bars_local(bars, last + stride)) == number;
        last += is_inside ? stride : 0;
        stride = is_inside ? stride * 2 : stride / 2;
    }
    return last;
}

static json_t *spell_moves(const Bars *bars, Span span)
{
    const double *close = bars->columns[COLUMN_CLOSE];
    gint64 next = span_number(span, bars_local(bars, 0)) + 1;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%" G_GINT64_FORMAT " ", next);
    for (gsize before = last_in_span(bars, span, 0); before + 1 < bars->count; next++) {
        gsize last = last_in_span(bars, span, before + 1);
        for (gint64 own = span_number(span, bars_local(bars, last)); next < own; next++)
            g_string_append_c(text, NO_MOVE);
        double change = close[last] - close[before];
        g_string_append_c(text, change > 0 ? 'u' : change < 0 ? 'd' : NO_MOVE);
        before = last;
    }
    return json_string(text->str);
}

json_t *moves_of(const Bars *bars)
{
    gint64 period = calendar_of(bars).period;
    json_t *moves = json_pack("{s:i}", "step", ilogb((double)period));
    for (gsize i = 0; i < G_N_ELEMENTS(LEVELS); i++)
        if (period <= LEVELS[i].longest_period)
            json_object_set_new(moves, LEVELS[i].name, spell_moves(bars, LEVELS[i].span));
    return moves;
}
