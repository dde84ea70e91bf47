#include "web/http/rate.h"

#include "store/quota.h"

#define DRAWS_PER_PERIOD 100

typedef struct {
    GMutex lock;
    gint64 period_end, limit, left;
    bool is_last; /* the store has no more for this period */
} Draw;

/* Returns the account's draw, locked, and emptied if its period or its limit is past. */
static Draw *lock_draw(const Account *account)
{
    static GMutex lock;
    static GHashTable *draws;
    g_mutex_lock(&lock);
    draws = draws ?: g_hash_table_new(g_str_hash, g_str_equal);
    Draw *draw = g_hash_table_lookup(draws, account->name);
    if (!draw)
        g_hash_table_insert(draws, g_strdup(account->name), draw = g_new0(Draw, 1));
    g_mutex_unlock(&lock);

    g_mutex_lock(&draw->lock);
    gint64 period_end = quota_period_end(QUOTA_REQUESTS), limit = account->limits[QUOTA_REQUESTS];
    if (draw->period_end != period_end || draw->limit != limit) {
        draw->period_end = period_end;
        draw->limit = limit;
        draw->left = 0;
        draw->is_last = false;
    }
    return draw;
}

static bool draw_more(const Account *account, Draw *draw, GError **error)
{
    gint64 wanted = MAX(1, draw->limit / DRAWS_PER_PERIOD);
    gint64 used = quota_add(account->name, QUOTA_REQUESTS, draw->period_end, wanted, error);
    if (used < 0)
        return false;
    gint64 excess = CLAMP(used - draw->limit, 0, wanted);
    draw->left = wanted - excess;
    draw->is_last = used >= draw->limit;
    return excess == 0 ||
           quota_add(account->name, QUOTA_REQUESTS, draw->period_end, -excess, error) >= 0;
}

bool rate_spend(const Account *account, GError **error)
{
    Draw *draw = lock_draw(account);
    bool ok = (draw->left > 0 || draw->is_last || draw_more(account, draw, error)) &&
              (draw->left > 0 || quota_refuse(account, QUOTA_REQUESTS, error));
    draw->left -= ok;
    g_mutex_unlock(&draw->lock);
    return ok;
}

gint64 rate_unspent(const Account *account)
{
    Draw *draw = lock_draw(account);
    gint64 left = draw->left;
    g_mutex_unlock(&draw->lock);
    return left;
}
