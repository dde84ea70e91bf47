#include "cli/universe_view.h"

#include "cli/output.h"
#include "market/dating.h"

#define MOST_SHOWN 30

static json_t *describe(const Bars *bars, gsize index)
{
    const Member *member = universe_member(bars->universe, index);
    const double *close = universe_closes(bars->universe, index);
    gsize first, end;
    universe_life(bars->universe, index, &first, &end);
    json_int_t count = 0;
    for (gsize row = first; row < end; row++)
        count += !isnan(close[row]);
    return json_pack("{s:s, s:I, s:o, s:o, s:f, s:s?, s:b, s:b, s:b}", "symbol", member->symbol,
                     "bars", count, "from", bar_time_to_json(bars->time[first]), "to",
                     bar_time_to_json(bars->time[end - 1]), "close", close[end - 1], "currency",
                     member->currency, "ended", member->has_ended, "only_closes",
                     member->has_only_closes, "closes_early", member->closes_early);
}

json_t *universe_view_json(const Bars *bars)
{
    json_t *fields = json_array(), *instruments = json_array();
    for (guint i = 0; i < bars->universe->field_count; i++)
        if (!flow_is_named(bars->universe->fields[i]))
            json_array_append_new(fields, json_string(bars->universe->fields[i]));
    for (gsize i = 0; i < universe_count(bars->universe); i++)
        json_array_append_new(instruments, describe(bars, i));
    return json_pack("{s:o, s:o}", "fields", fields, "instruments", instruments);
}

void universe_view_print(const char *spec, const Bars *bars, const Warnings *warnings)
{
    g_autoptr(json_t) view = universe_view_json(bars);
    gsize count = universe_count(bars->universe), ended = 0;
    const char *zone = clock_zone_name(&bars->clock);
    output_styled(STYLE_BOLD, "%s: %zu instrument%s, %zu bars\n", spec, count, count > 1 ? "s" : "",
                  bars->count);
    output_styled(STYLE_DIM, "%-16s %9s  %-10s  %-10s  %10s\n", "SYMBOL", "BARS", "FROM", "TO",
                  "CLOSE");
    FOR_EACH_ITEM (each, json_object_get(view, "instruments")) {
        ended += json_get_flag(each, "ended");
        const char *currency = json_get_string(each, "currency");
        if (each_index < MOST_SHOWN)
            output_text("%-16s %9" JSON_INTEGER_FORMAT "  %.10s  %.10s  %10.8g%s%s%s%s\n",
                        json_get_string(each, "symbol"), json_get_integer(each, "bars"),
                        SHORT(dating_show(json_get_string(each, "from"), zone)),
                        SHORT(dating_show(json_get_string(each, "to"), zone)),
                        json_get_number(each, "close"), currency ? " " : "", currency ?: "",
                        json_get_flag(each, "ended") ? "  delisted" : "",
                        json_get_flag(each, "closes_early") ? "  closes early" : "");
    }
    if (count > MOST_SHOWN)
        output_text("and %zu more; %zu in all were delisted\n", count - MOST_SHOWN, ended);
    if (zone)
        output_text("time zone: %s\n", zone);
    FOR_EACH_ITEM (field, json_object_get(view, "fields"))
        output_text("%s%s", field_index ? ", " : "columns: ", json_string_value(field));
    output_text("\n");
    output_warnings(warnings);
}
