#include "jobs/schedule/period.h"

#include <string.h>

#include "base/text.h"

#define MOST_DIGITS 8
#define YEAR (G_GINT64_CONSTANT(366) * 86400)

static const struct {
    const char *letter;
    gint64 seconds;
} UNITS[] = {{"w", 604800}, {"d", 86400}, {"h", 3600}, {"m", 60}, {"s", 1}};

bool period_parse(const char *text, const char *name, gint64 fewest, gint64 *seconds,
                  GError **error)
{
    gsize digits = strspn(text, "0123456789");
    *seconds = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(UNITS); i++)
        if (digits <= MOST_DIGITS && g_str_equal(text + digits, UNITS[i].letter))
            *seconds = digits ? g_ascii_strtoll(text, NULL, 10) * UNITS[i].seconds : 0;
    return (*seconds >= fewest && *seconds <= YEAR) ||
           error_set(error, ERROR_INPUT,
                     "%s is \"%s\"\ngive a time such as 15m, 4h, 1d or 2w, from %s to 366d", name,
                     EXCERPT(text, 40), SHORT(period_format(fewest)));
}

char *period_format(gint64 seconds)
{
    gsize unit = 0;
    while (seconds % UNITS[unit].seconds != 0)
        unit++;
    return g_strdup_printf("%" G_GINT64_FORMAT "%s", seconds / UNITS[unit].seconds,
                           UNITS[unit].letter);
}
