#include "execute/harness/handover.h"

#include <string.h>

#include "market/exchange.h"
#include "market/next_bar.h"

static bool has_word(const char *text, const char *field)
{
    g_autofree char *word = g_strconcat("\\b", field, "\\b", NULL);
    return g_regex_match_simple(word, text, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static bool is_among(const json_t *params, const char *field)
{
    g_autofree char *text = json_dumps(params, 0);
    return text && has_word(text, field);
}

static bool may_read(const BacktestJob *job, const char *field)
{
    if (!g_strv_contains((const char *[]){"Open", "High", "Low", "Volume", NULL}, field))
        return !flow_is_named(field);
    return has_word(job->code, field) || is_among(job->params, field) ||
           g_regex_match_simple("\\bdata\\[(?!([\"'])\\w+\\1\\])", job->code, G_REGEX_RAW, 0);
}

bool handover_narrow(const BacktestJob *job, const json_t *varied, Bars *view, Universe *room)
{
    const Universe *universe = view->universe;
    if (!universe)
        return false;
    bool is_wider = false;
    view->universe = room;
    *room = (Universe){universe->members, .rows = universe->rows};
    for (guint i = 0; i < universe->field_count; i++) {
        const char *field = universe->fields[i];
        bool is_own = may_read(job, field);
        if (!is_own && (flow_is_named(field) || !is_among(varied, field)))
            continue;
        is_wider |= !is_own;
        room->fields[room->field_count] = universe->fields[i];
        room->values[room->field_count++] = universe->values[i];
    }
    return is_wider;
}

static json_t *describe_universe(const Bars *bars)
{
    json_t *symbols = json_array(), *fields = json_array();
    for (gsize i = 0; i < universe_count(bars->universe); i++)
        json_array_append_new(symbols, json_string(universe_member(bars->universe, i)->symbol));
    for (guint i = 0; i < bars->universe->field_count; i++)
        json_array_append_new(fields, json_string(bars->universe->fields[i]));
    return json_pack("{s:o, s:o, s:I}", "symbols", symbols, "fields", fields, "next_time",
                     (json_int_t)next_bar_time(bars));
}

json_t *handover_describe(const BacktestJob *job, const Bars *bars)
{
    json_t *names = json_array();
    for (guint i = 0; i < bars->column_count; i++)
        json_array_append_new(names, json_string(bars->names[i]));
    json_t *form = json_pack("{s:I, s:o, s:o, s:o*}", "count", (json_int_t)bars->count, "columns",
                             names, "clock", clock_to_json(&bars->clock), "exchange",
                             strstr(job->code, "sessions") ? exchange_describe(job->bars) : NULL);
    if (bars->universe)
        json_object_update_new(form, describe_universe(bars));
    return form;
}

GPtrArray *handover_list_series(const Bars *bars)
{
    const Universe *universe = bars->universe;
    GPtrArray *series = g_ptr_array_new();
    g_ptr_array_add(series, bars->time);
    for (guint i = 0; i < bars->column_count; i++)
        g_ptr_array_add(series, bars->columns[i]);
    for (guint field = 0; universe && field < universe->field_count; field++)
        for (gsize i = 0; i < universe_count(universe); i++)
            g_ptr_array_add(series, universe->values[field] + i * universe->rows);
    return series;
}
