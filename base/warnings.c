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
