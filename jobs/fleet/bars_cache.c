#include "jobs/fleet/bars_cache.h"

#include "base/file.h"

#define MOST_ENTRIES 1000

typedef struct {
    char *sha256;
    GBytes *bars;
} Entry;

struct BarsCache {
    GMutex lock;
    GQueue entries; /* the last used first */
    gsize bytes, most_bytes;
};

BarsCache *bars_cache_new(gsize most_bytes)
{
    BarsCache *cache = g_new0(BarsCache, 1);
    g_mutex_init(&cache->lock);
    cache->most_bytes = most_bytes;
    return cache;
}

static void drop_oldest(BarsCache *cache)
{
    g_autofree Entry *entry = g_queue_pop_tail(&cache->entries);
    cache->bytes -= g_bytes_get_size(entry->bars);
    g_bytes_unref(entry->bars);
    g_free(entry->sha256);
}

void bars_cache_free(BarsCache *cache)
{
    while (cache->entries.length > 0)
        drop_oldest(cache);
    g_mutex_clear(&cache->lock);
    g_free(cache);
}

static const Entry *use(BarsCache *cache, const char *sha256)
{
    for (GList *link = cache->entries.head; link; link = link->next)
        if (g_str_equal(((Entry *)link->data)->sha256, sha256)) {
            g_queue_unlink(&cache->entries, link);
            g_queue_push_head_link(&cache->entries, link);
            return link->data;
        }
    return NULL;
}

GBytes *bars_cache_find(BarsCache *cache, const char *sha256)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->lock);
    const Entry *entry = use(cache, sha256);
    return entry ? g_bytes_ref(entry->bars) : NULL;
}

bool bars_cache_add(BarsCache *cache, const char *sha256, GBytes *bars)
{
    g_autofree char *actual = sha256_of(bars);
    if (!g_str_equal(actual, sha256))
        return false;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->lock);
    if (use(cache, sha256))
        return true;
    Entry *entry = g_new(Entry, 1);
    *entry = (Entry){g_steal_pointer(&actual), g_bytes_ref(bars)};
    g_queue_push_head(&cache->entries, entry);
    cache->bytes += g_bytes_get_size(bars);
    while (cache->entries.length > (cache->bytes > cache->most_bytes ? 1 : MOST_ENTRIES))
        drop_oldest(cache);
    return true;
}
