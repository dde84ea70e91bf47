#include "results/sweep/grid.h"

#include <math.h>
#include <string.h>

#include "base/message.h"
#include "base/text.h"

#define LARGEST_NUMBER 1e15
#define LONGEST_VALUE 60

#define FORMS "write NAME=A:B:STEP or NAME=a,b,c, as in " AT_TERMINAL("--param ") "period=10:50:5"
#define TOO_MANY                                                                                   \
    "a sweep has at most " G_STRINGIFY(                                                            \
        SWEEP_MOST_POINTS) " combinations; take larger steps or fewer values"

static bool refuse(const char *text, const char *cause, const char *advice, GError **error)
{
    return error_set(error, ERROR_INPUT, SETTING("param") " \"%s\" %s\n%s", EXCERPT(text, 60),
                     cause, advice);
}

static bool read_number(char *text, double *value)
{
    return text_to_number(g_strstrip(text), "", -LARGEST_NUMBER, LARGEST_NUMBER, value, NULL);
}

/* Whole numbers must reach Python as int: a period cannot be 20.0. */
static json_t *number_value(double value)
{
    return value == floor(value) ? json_integer((json_int_t)value) : json_real(value);
}

/* Keeps 14 digits of `magnitude`, so that three steps of 0.1 give 0.3. */
static double tidy(double value, double magnitude)
{
    double scale = pow(10, CLAMP(13 - floor(log10(magnitude)), 0, 22));
    return round(value * scale) / scale;
}

static bool add_range(json_t *values, const char *text, const char *range, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(range, ":", -1);
    double from = 0, to = 0, step = 0;
    if (g_strv_length(parts) != 3 || !read_number(parts[0], &from) || !read_number(parts[1], &to) ||
        !read_number(parts[2], &step))
        return refuse(
            text,
            "is not a range of three numbers, each within " G_STRINGIFY(LARGEST_NUMBER) " of 0",
            FORMS, error);
    if (step <= 0 || to < from)
        return refuse(text, "never reaches its end",
                      "give the lowest value, then the highest, then a step above zero", error);
    double steps = floor((to - from) / step + 1e-9);
    if (steps >= SWEEP_MOST_POINTS)
        return refuse(text, "has too many values", TOO_MANY, error);
    double magnitude = fmax(fmax(fabs(from), fabs(to)), step);
    for (int i = 0; i <= (int)steps; i++)
        json_array_append_new(values, number_value(tidy(from + i * step, magnitude)));
    return true;
}

static json_t *listed_value(char *word)
{
    double number = 0;
    if (read_number(word, &number))
        return number_value(number);
    if (g_ascii_strcasecmp(word, "true") == 0 || g_ascii_strcasecmp(word, "false") == 0)
        return json_boolean(g_ascii_tolower(word[0]) == 't');
    return g_str_equal(word, "None") || g_str_equal(word, "null") ? json_null() : json_string(word);
}

static bool add_list(json_t *values, const char *text, const char *list, GError **error)
{
    g_auto(GStrv) words = g_strsplit(list, ",", -1);
    if (g_strv_length(words) > SWEEP_MOST_POINTS)
        return refuse(text, "has too many values", TOO_MANY, error);
    for (GStrv word = words; *word; word++) {
        if (!*g_strstrip(*word) || strlen(*word) > LONGEST_VALUE)
            return refuse(text, "has an empty or overlong value",
                          "give each value 1 to " G_STRINGIFY(LONGEST_VALUE) " characters", error);
        json_array_append_new(values, listed_value(*word));
    }
    return true;
}

static bool has_repeats(const json_t *values)
{
    for (gsize i = 0; i < json_array_size(values); i++)
        for (gsize j = 0; j < i; j++)
            if (json_equal(json_array_get(values, i), json_array_get(values, j)))
                return true;
    return false;
}

static bool has_axis(const json_t *axes, const char *name)
{
    FOR_EACH_ITEM (axe, axes)
        if (g_str_equal(json_get_string(axe, "name"), name))
            return true;
    return false;
}

static bool add_axis(json_t *axes, const char *text, GError **error)
{
    g_auto(GStrv) halves = g_strsplit(text, "=", 2);
    if (!g_utf8_validate(text, -1, NULL) || g_strv_length(halves) != 2 || !*g_strstrip(halves[0]) ||
        !*g_strstrip(halves[1]))
        return refuse(text, "lacks a name or values", FORMS, error);
    if (has_axis(axes, halves[0]))
        return refuse(text, "names a parameter again", "give each parameter once", error);

    g_autoptr(json_t) values = json_array();
    bool is_range = strchr(halves[1], ':') && !strchr(halves[1], ',');
    if (!(is_range ? add_range : add_list)(values, text, halves[1], error))
        return false;
    if (has_repeats(values))
        return refuse(text, "repeats a value", "give each value once", error);
    json_array_append_new(axes, json_pack("{s:s, s:O}", "name", halves[0], "values", values));
    return true;
}

static const json_t *values_of(const json_t *axes, gsize axis)
{
    return json_object_get(json_array_get(axes, axis), "values");
}

static double count_points(const json_t *axes)
{
    double count = 1;
    for (gsize axis = 0; axis < json_array_size(axes); axis++)
        count *= (double)json_array_size(values_of(axes, axis));
    return count;
}

json_t *sweep_axes_parse(const char *const *texts, GError **error)
{
    if (!texts || !*texts)
        return error_null(error, ERROR_INPUT,
                          "a sweep needs at least one " SETTING("param") "\n" FORMS);
    g_autoptr(json_t) axes = json_array();
    for (; *texts; texts++)
        if (!add_axis(axes, *texts, error))
            return NULL;
    if (count_points(axes) > SWEEP_MOST_POINTS)
        return error_null(error, ERROR_INPUT, "the grid has %.15g combinations\n" TOO_MANY,
                          count_points(axes));
    return g_steal_pointer(&axes);
}

json_t *sweep_grid_of(const json_t *axes)
{
    gsize count = (gsize)count_points(axes);
    json_t *grid = json_array();
    for (gsize point = 0; point < count; point++) {
        json_t *params = json_object();
        for (gsize axis = 0, stride = count; axis < json_array_size(axes); axis++) {
            const json_t *values = values_of(axes, axis);
            stride /= json_array_size(values);
            json_object_set(params, json_get_string(json_array_get(axes, axis), "name"),
                            json_array_get(values, point / stride % json_array_size(values)));
        }
        json_array_append_new(grid, params);
    }
    return grid;
}
