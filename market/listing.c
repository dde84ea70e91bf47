#include "market/listing.h"

#include <string.h>

#include "market/bar_size.h"
#include "market/cell.h"

#define ENDINGS "(\\.(csv|tsv|txt|dat|json|jsonl|parquet|pq|xls[xb]?|ods|zip|tar|gz|bz2|xz))+$"

Listing *listing_new(const char *symbol, const char *name, Bars *bars, const Warnings *warnings)
{
    Listing listing = {g_strdup(symbol), g_strdup(name), bars,
                       json_copy((json_t *)warnings) ?: warnings_new(), .settings = json_object()};
    return g_memdup2(&listing, sizeof listing);
}

void listing_free(void *any)
{
    Listing *listing = any;
    if (!listing)
        return;
    g_free(listing->symbol);
    g_free(listing->name);
    bars_free(listing->bars);
    json_decref(listing->warnings);
    json_decref(listing->settings);
    g_free(listing->sha256);
    g_free(listing->heading);
    g_free(listing);
}

static char *hash(const Bars *bars)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    gssize size = (gssize)(bars->count * sizeof(double));
    g_checksum_update(sum, (const guchar *)bars->time, size);
    for (guint i = 0; i < bars->column_count; i++)
        if (bars->columns[i]) {
            g_checksum_update(sum, (const guchar *)bars->names[i], -1);
            g_checksum_update(sum, (const guchar *)bars->columns[i], size);
        }
    return g_strdup(g_checksum_get_string(sum));
}

void listing_pack(Listing *listing)
{
    Bars *bars = listing->bars;
    double **columns = bars->columns;
    bool has_range = false, has_volume = false;
    for (Column i = 0; i < COLUMN_CLOSE; i++)
        has_range |= memcmp(columns[i], columns[COLUMN_CLOSE], bars->count * sizeof(double)) != 0;
    for (gsize row = 0; row < bars->count && !has_volume; row++)
        has_volume = !isnan(columns[COLUMN_VOLUME][row]);
    for (Column i = 0; i < COLUMN_CLOSE && !has_range; i++)
        g_clear_pointer(&columns[i], g_free);
    if (!has_volume)
        g_clear_pointer(&columns[COLUMN_VOLUME], g_free);
    g_clear_pointer(&bars->lines, g_free);
    listing->bar_size = bar_size_of(bars);
    listing->sha256 = hash(bars);
}

char *listing_symbol_of_file(const char *path)
{
    g_autofree char *file = g_path_get_basename(path), *name = cell_text(file);
    g_auto(GStrv) parts = g_regex_split_simple(ENDINGS, name, G_REGEX_CASELESS, 0);
    return g_strdup(parts[0] && *parts[0] ? parts[0] : name);
}
