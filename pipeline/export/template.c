#include "pipeline/export/template.h"

#include <string.h>

static const char *const *find_slot(const char *name, const char *const *slots)
{
    for (; *slots; slots += 2)
        if (g_str_has_prefix(name, *slots) && g_str_has_prefix(name + strlen(*slots), "}}"))
            return slots;
    return NULL;
}

void template_append(GString *out, const char *template, const char *const *slots)
{
    for (const char *open; (open = strstr(template, "{{"));) {
        const char *const *slot = find_slot(open + 2, slots);
        g_string_append_len(out, template, open - template);
        g_string_append(out, slot ? slot[1] : "{");
        template = open + (slot ? strlen(slot[0]) + 4 : 1);
    }
    g_string_append(out, template);
}
