/* Counts what an account has under way in this server, so that none can take all of it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    SLOT_REQUEST, /* a slow request, or a stream */
    SLOT_READER,  /* a search, or a child process that reads for a request */
    SLOT_KINDS,
} SlotKind;

typedef struct Slot Slot;

/* Returns NULL if the account, or the server, has no more. Free with slot_free(). */
Slot *slot_take(const char *account, SlotKind kind);

void slot_free(Slot *slot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Slot, slot_free)
