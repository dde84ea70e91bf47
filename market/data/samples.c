#include "market/data/samples.h"

#include <string.h>

#include "base/message.h"
#include "base/paths.h"
#include "market/data/made_up.h"
#include "market/files/csv.h"

const char *const SAMPLES[] = {"sample:GOOG", "sample:EURUSD", "sample:BTCUSD", NULL};

static Bars *read_sample(const char *name, GError **error)
{
    g_autofree char *file = g_strdup_printf("python/backtesting/test/%s.csv", name);
    g_autofree char *path = path_in_lib(file);
    g_autoptr(MarketOptions) defaults = market_options_parse(NULL, NULL);
    defaults->zone = ZONE_UTC;
    g_autoptr(Warnings) warnings = warnings_new();
    return csv_read(path, defaults, warnings, error);
}

Bars *sample_load(const char *spec, GError **error)
{
    for (const char *const *sample = SAMPLES; *sample; sample++)
        if (g_ascii_strcasecmp(spec, *sample) == 0)
            return read_sample(*sample + strlen(SAMPLE_PREFIX), error);
    if (g_ascii_strcasecmp(spec, MADE_UP_SPEC) == 0)
        return error_null(error, ERROR_INPUT,
                          MADE_UP_SPEC " has several instruments\ngive it to " SETTING("universe"));
    g_autofree char *known = g_strjoinv(", ", (char **)SAMPLES);
    return error_null(error, ERROR_INPUT,
                      "there is no \"%s\"\nuse one of %s, or for a portfolio " MADE_UP_SPEC,
                      EXCERPT(spec, 40), known);
}
