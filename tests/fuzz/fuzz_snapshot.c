/* Stored bars, and the checks that they go through on each use. */
#include "tests/fuzz/fuzz.h"

#include "market/bars_format.h"
#include "market/members/stored.h"
#include "market/quality.h"

FUZZ(snapshot)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Bars) bars = bars_decode(input, "the snapshot", &error);
    require_explained(bars, error);
    if (!bars)
        return;
    require_bars(bars);
    for (gsize i = 0; bars->universe && i < universe_count(bars->universe); i++)
        listing_free(stored_take_out(bars, i, "the snapshot"));

    g_autoptr(Warnings) warnings = warnings_new();
    require(quality_check_bars(bars, "the snapshot", true, warnings, NULL));
    if (bars->count >= 2)
        quality_warn(bars, "the snapshot", warnings);
    require_warnings(warnings);
}
