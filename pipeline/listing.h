/* The runs, filtered and sorted. The caller frees the JSON that it gets. */
#pragma once

#include "store/listing.h"

/* Returns the runs as run_document() gives them. */
json_t *listing_find(const Listing *listing, GError **error);

/* Tells the store of runs whose process was killed, and so never told it. */
void listing_note_interruptions(void);
