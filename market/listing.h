/* One instrument of a universe, with bars of its own, until market/members/weave.h joins them. */
#pragma once

#include "base/warnings.h"
#include "market/venue.h"

typedef struct {
    char *symbol;
    char *name; /* for messages */
    Bars *bars;
    Warnings *warnings;           /* of its own bars */
    json_t *settings;             /* those that go with its data */
    char currency[CURRENCY_SIZE]; /* as its source gives it, or "" */
    char *heading;                /* of the column of its closes, or NULL */
    bool is_of_returns;
    bool is_of_table; /* which gave its symbol */
    Venue venue;

    /* listing_pack() sets these. */
    gint64 bar_size;
    char *sha256;
} Listing;

/* Takes `bars`, and copies the rest. `warnings` may be NULL. Free with listing_free(). */
Listing *listing_new(const char *symbol, const char *name, Bars *bars, const Warnings *warnings);
void listing_free(void *listing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Listing, listing_free)

/* Frees each standard column that only repeats the close or is empty, and leaves NULL there. From
 * then on its bars are fit only for code that knows this. */
void listing_pack(Listing *listing);

static inline bool listing_has_only_closes(const Listing *listing)
{
    return !listing->bars->columns[COLUMN_OPEN];
}

/* Where a source puts its instruments, one at a time, so that few are ever held unpacked. */
typedef struct Intake {
    bool (*wants)(struct Intake *intake, const char *symbol);
    bool (*take)(struct Intake *intake, Listing *taken, GError **error);
} Intake;

/* Returns the name of the file at `path` without its folder and endings. Free with g_free(). */
char *listing_symbol_of_file(const char *path);
