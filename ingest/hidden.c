#include "ingest/hidden.h"

#include <string.h>

#include "base/text.h"

#define EXAMPLE_CHARACTERS 70

void hidden_add(Hidden *hidden, const char *unit, gsize number, const char *text, gssize length)
{
    g_autofree char *copy =
        text ? g_strndup(text, length < 0 ? strlen(text) : (gsize)length) : NULL;
    if (!copy || !*g_strstrip(copy))
        return;
    hidden->places += hidden->places == 0 || number != hidden->last;
    hidden->last = number;
    if (strlen(copy) > hidden->example_length) {
        hidden->unit = unit;
        hidden->number = number;
        hidden->example_length = strlen(copy);
        g_free(hidden->example);
        hidden->example = text_excerpt(copy, EXAMPLE_CHARACTERS);
    }
}

void hidden_warn(const Hidden *hidden, const char *what, Warnings *warnings)
{
    if (hidden->places == 0)
        return;
    g_autofree char *others =
        hidden->places > 1 ? g_strdup_printf(" and %zu more", hidden->places - 1) : g_strdup("");
    warnings_add(warnings, "hidden_text", "%s %zu%s: %s was left out: \"%s\"", hidden->unit,
                 hidden->number, others, what, hidden->example);
}

void hidden_clear(Hidden *hidden)
{
    g_clear_pointer(&hidden->example, g_free);
}
