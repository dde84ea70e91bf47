#include "base/warnings.h"

#include "base/message.h"

Warnings *warnings_new(void)
{
    return json_array();
}

void warnings_add(Warnings *warnings, const char *kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    json_array_append_new(warnings, message_put(json_pack("{s:s}", "kind", kind), message));
}

const json_t *warnings_find(const Warnings *warnings, const char *kind)
{
    FOR_EACH_ITEM (warning, warnings)
        if (json_says(warning, "kind", kind))
            return warning;
    return NULL;
}

void warnings_remove(Warnings *warnings, const char *kind)
{
    for (gsize i = json_array_size(warnings); i-- > 0;)
        if (json_says(json_array_get(warnings, i), "kind", kind))
            json_array_remove(warnings, i);
}

void warnings_sum_up(Warnings *warnings, const Warnings *many)
{
    g_autoptr(json_t) kinds = json_object();
    FOR_EACH_ITEM (warning, many) {
        const char *kind = json_get_string(warning, "kind") ?: "";
        if (!json_object_get(kinds, kind))
            json_object_set_new(kinds, kind, json_object());
        json_object_set(json_object_get(kinds, kind), json_get_string(warning, "message") ?: "",
                        warning);
    }
    FOR_EACH_MEMBER (kind, cases, kinds) {
        json_t *first = json_deep_copy(json_object_iter_value(json_object_iter(cases)));
        json_array_append_new(warnings, first);
        if (json_object_size(cases) == 1)
            continue;
        g_autofree char *start =
            g_strdup_printf("one of %zu such cases: ", json_object_size(cases));
        json_object_set_new(first, "message",
                            json_sprintf("%s%s", start, json_get_string(first, "message")));
        json_array_insert_new(json_object_get(first, "parts"), 0, json_string(start));
    }
}
