#include "base/json.h"

#include <math.h>

#include "base/file.h"
#include "base/text.h"

const char *json_get_string(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

double json_get_number(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

json_int_t json_get_integer(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

bool json_get_flag(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

bool json_says(const json_t *object, const char *key, const char *text)
{
    return g_strcmp0(json_get_string(object, key), text) == 0;
}

bool json_array_has(const json_t *array, const json_t *value)
{
    for (gsize i = 0; i < json_array_size(array); i++)
        if (json_equal(json_array_get(array, i), value))
            return true;
    return false;
}

json_t *json_number_or_null(double value)
{
    /* Adding zero turns -0 into 0. */
    return isfinite(value) ? json_real(value + 0.0) : json_null();
}

json_t *json_clean_string(const char *text)
{
    if (!text)
        return json_null();
    g_autofree char *clean = text_clean(text, -1);
    return json_string(clean);
}

static int append(const char *chunk, size_t size, void *text)
{
    g_string_append_len(text, chunk, (gssize)size);
    return 0;
}

GBytes *json_to_bytes(const json_t *document)
{
    GString *text = g_string_new(NULL);
    json_dump_callback(document, append, text, JSON_INDENT(2) | JSON_ENCODE_ANY);
    return g_string_free_to_bytes(g_string_append_c(text, '\n'));
}

json_t *json_from_bytes(GBytes *bytes, const char *name, GError **error)
{
    json_error_t problem;
    json_t *document = json_loadb(bytes_text(bytes), g_bytes_get_size(bytes), 0, &problem);
    if (!document)
        error_set(error, ERROR_INPUT, "%s:%d: not valid JSON: %s", name, problem.line,
                  problem.text);
    return document;
}
