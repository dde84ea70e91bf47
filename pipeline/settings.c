#include "pipeline/settings.h"

#include <math.h>

#include "base/text.h"

bool settings_is_name(const char *text)
{
    return g_utf8_validate(text, -1, NULL) &&
           g_regex_match_simple("^\\w{1," G_STRINGIFY(LONGEST_IDENTIFIER) "}\\z", text, 0, 0);
}

bool settings_read_count(const char *text, const char *name, gint64 fewest, gint64 most,
                         gint64 *count, GError **error)
{
    if (!text)
        return true;
    double number = 0;
    if (!text_to_number(text, name, (double)fewest, (double)most, &number, error))
        return false;
    g_autofree char *shown = text_excerpt(text, 40);
    if (number != floor(number))
        return error_set(error, ERROR_INPUT, "%s is \"%s\"\ngive a whole number", name, shown);
    *count = (gint64)number;
    return true;
}
