#include "base/warnings.h"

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
    json_array_append_new(
        warnings, json_pack("{s:s, s:o}", "kind", kind, "message", json_clean_string(message)));
}

void warnings_remove(Warnings *warnings, const char *kind)
{
    for (gsize i = json_array_size(warnings); i-- > 0;)
        if (g_strcmp0(json_get_string(json_array_get(warnings, i), "kind"), kind) == 0)
            json_array_remove(warnings, i);
}
