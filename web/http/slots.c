#include "web/http/slots.h"

static const struct {
    guint each, in_all;
} MOST[SLOT_KINDS] = {
    [SLOT_REQUEST] = {64, 384}, /* leaves connections for quick requests */
    [SLOT_READER] = {2, 8},     /* each may take a core, or hold a large run in memory */
};

struct Slot {
    char *account;
    SlotKind kind;
};

static GMutex lock;
static GQueue taken[SLOT_KINDS];

Slot *slot_take(const char *account, SlotKind kind)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    guint own = 0;
    for (GList *link = taken[kind].head; link; link = link->next)
        own += g_str_equal(((Slot *)link->data)->account, account);
    if (own >= MOST[kind].each || taken[kind].length >= MOST[kind].in_all)
        return NULL;
    Slot *slot = g_new(Slot, 1);
    *slot = (Slot){g_strdup(account), kind};
    g_queue_push_tail(&taken[kind], slot);
    return slot;
}

void slot_free(Slot *slot)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    g_queue_remove(&taken[slot->kind], slot);
    g_free(slot->account);
    g_free(slot);
}
