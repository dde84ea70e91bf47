#include "market/universe.h"

#include <string.h>

Universe *universe_new(GPtrArray *members, gsize rows)
{
    Universe *universe = g_new(Universe, 1);
    *universe = (Universe){members, .rows = rows};
    return universe;
}

void universe_free(Universe *universe)
{
    if (!universe)
        return;
    for (guint i = 0; i < universe->field_count; i++) {
        g_free(universe->fields[i]);
        g_free(universe->values[i]);
    }
    g_ptr_array_unref(universe->members);
    g_free(universe);
}

double *universe_add_field(Universe *universe, const char *name)
{
    guint field = universe->field_count++;
    universe->fields[field] = g_strdup(name);
    return universe->values[field] = g_new(double, universe_count(universe) * universe->rows);
}

const double *universe_series(const Universe *universe, const char *field, gsize member)
{
    for (guint i = 0; i < universe->field_count; i++)
        if (g_str_equal(universe->fields[i], field))
            return universe->values[i] + member * universe->rows;
    bool is_price = g_strv_contains((const char *[]){"Open", "High", "Low", NULL}, field);
    return is_price ? universe_closes(universe, member) : NULL;
}

void universe_life(const Universe *universe, gsize member, gsize *first, gsize *end)
{
    const double *close = universe_closes(universe, member);
    for (*end = universe->rows; *end > 0 && isnan(close[*end - 1]);)
        --*end;
    for (*first = 0; *first < *end && isnan(close[*first]);)
        ++*first;
}

Universe *universe_copy(const Universe *universe, gsize first, gsize end)
{
    Universe *copy = universe_new(g_ptr_array_ref(universe->members), end - first);
    for (guint field = 0; field < universe->field_count; field++) {
        double *values = universe_add_field(copy, universe->fields[field]);
        for (gsize i = 0; i < universe_count(universe); i++)
            memcpy(values + i * copy->rows, universe->values[field] + i * universe->rows + first,
                   copy->rows * sizeof(double));
    }
    return copy;
}
