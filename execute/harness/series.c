#include "execute/harness/series.h"

#include "base/text.h"

bool series_take(Cursor *cursor, const json_t *header, gsize bar_count, StrategySeries *series)
{
    const json_t *list = json_object_get(header, "series");
    gsize count = json_array_size(list), values = count * bar_count;
    if (count > MOST_SERIES || values > MOST_SERIES_VALUES)
        return false;
    series->list = json_array();
    series->warmup = MIN((gsize)json_get_integer(header, "warmup"), bar_count);
    series->trace = json_get_integer(header, "trace");
    for (gsize i = 0; i < count; i++) {
        const json_t *entry = json_array_get(list, i);
        json_array_append_new(series->list,
                              json_pack("{s:s, s:b, s:b, s:b}", "name",
                                        EXCERPT(json_get_string(entry, "name") ?: "", 60), "plot",
                                        json_get_flag(entry, "plot"), "overlay",
                                        json_get_flag(entry, "overlay"), "scatter",
                                        json_get_flag(entry, "scatter")));
    }
    series->values = g_new(double, values + 1);
    return take(cursor, series->values, values * sizeof(double));
}

void series_clear(StrategySeries *series)
{
    json_decref(series->list);
    g_free(series->values);
}
