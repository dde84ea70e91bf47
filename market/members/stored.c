#include "market/members/stored.h"

#include "market/members/weave.h"

void stored_note(Listing *listing)
{
    const Clock *clock = &listing->bars->clock;
    json_object_update_new(
        listing->settings,
        json_pack("{s:o*, s:s*, s:b, s:O*}", "currency",
                  *listing->currency ? json_clean_string(listing->currency) : NULL, "zone",
                  clock->zone ? clock->zone->name : NULL, "returns", listing->is_of_returns,
                  "adjusted", warnings_find(listing->warnings, "adjusted_prices")));
}

Listing *stored_take_out(const Bars *bars, gsize member, const char *name)
{
    const Member *stored = universe_member(bars->universe, member);
    const json_t *notes = stored->settings;
    g_autofree char *own_name = g_strdup_printf("%s (%s)", name, stored->symbol);
    Listing *listing = listing_new(stored->symbol, own_name, weave_take_out(bars, member), NULL);
    g_strlcpy(listing->currency, json_get_string(notes, "currency") ?: "", CURRENCY_SIZE);
    listing->is_of_returns = json_get_flag(notes, "returns");
    json_array_append(listing->warnings, json_object_get(notes, "adjusted"));

    Clock *clock = &listing->bars->clock;
    const Zone *zone = zone_named(json_get_string(notes, "zone") ?: "");
    clock->is_dated |= zone && !clock->zone;
    clock->zone = zone ?: clock->zone;
    return listing;
}

Bars *stored_drop_zeros(Bars *bars)
{
    gsize kept = 0;
    for (gsize row = 0; bars && row < bars->count; row++)
        if (bars->columns[COLUMN_HIGH][row] != 0 || bars->columns[COLUMN_LOW][row] != 0 ||
            bars->columns[COLUMN_OPEN][row] != 0 || bars->columns[COLUMN_CLOSE][row] != 0)
            bars_copy_row(bars, row, kept++);
    if (bars)
        bars->count = kept;
    return bars;
}
