/* What a run's source asks of its test: from the spec, or from what a script would have loaded. */
#pragma once

#include "pipeline/run/run.h"

typedef struct {
    json_t *form;             /* the spec's, or one like it; never NULL */
    const char *who;          /* "source", "script" or, once revised, "revision" */
    GPtrArray *traded, *read; /* the form's instruments, borrowed */
    char *file;     /* the name of a script's price file; "" if its data is not plain to see */
    char *sample;   /* the spec of a script's sample */
    char *mention;  /* if the spec has none, a word of the source that may be an instrument */
    json_t *dates;  /* a script's "from" and "to"; "" for one that is not plain to see */
    bool is_unread; /* the source has no spec in form */
    char *hash;     /* of all that */
    const char *run, *verb; /* for advice: the run's ID, and "resume" or "rerun" */
} Needs;

/* Borrows from `run`. Free with needs_free(). */
Needs *needs_of(const Run *run);

void needs_free(Needs *needs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Needs, needs_free)

/* Ends advice that names a flag, and its arguments. */
#define TO_GO_ON AT_TERMINAL(" to rbi %s %s")
#define GO_ON(needs) (needs)->verb, (needs)->run

bool needs_is_portfolio(const Needs *needs);

/* The one market of all that it trades, as --market names it; or NULL. */
const char *needs_market(const Needs *needs);

/* The size of its bars, or 0. */
gint64 needs_bar(const Needs *needs);

static inline const char *instrument_symbol(const json_t *instrument)
{
    return json_get_string(instrument, "symbol");
}

/* Returns their symbols, for a message. Free with g_free(). */
char *instruments_list(const GPtrArray *instruments);
