/* The instruments of a portfolio, on the times of the Bars that hold them. */
#pragma once

#include "base/json_struct.h"

#include <math.h>

#define MOST_MEMBERS 10000
#define MOST_FIELDS 64

// clang-format off
#define MEMBER(_) \
    _(TEXT, symbol) _(TEXT, data_sha256) /* of its own bars */ \
    _(JSON, settings)        /* those that go with its data, as market_settings() gives them */ \
    _(TEXT, currency)        /* its own, if that is known; its prices are in the account's */ \
    _(FLAG, has_only_closes) /* so it trades at them */ \
    _(FLAG, closes_early)    /* another's bar of the same date closes well after its own */ \
    _(FLAG, has_ended)       /* it was delisted after its last bar */
JSON_STRUCT(Member, member, MEMBER)
// clang-format on
#undef MEMBER

/* A field has a series of `rows` values for each member in turn, with NaN where it has no bar. The
 * first is "Close". "Open", "High" and "Low" are absent if every member has only closes, and
 * "Volume" if none has one. The fields of market/flow_columns.h hold 0 in place of NaN. */
typedef struct {
    GPtrArray *members; /* of Member */
    gsize rows;         /* more than its Bars have, if those are a view of the first ones */
    guint field_count;
    char *fields[MOST_FIELDS];
    double *values[MOST_FIELDS];
} Universe;

/* Takes `members`. It has no field yet. Free with universe_free(). */
Universe *universe_new(GPtrArray *members, gsize rows);
void universe_free(Universe *universe);

/* Returns the values of a new last field, which are unset. There must be room for it. */
double *universe_add_field(Universe *universe, const char *name);

/* One member's values, or NULL if there is no such field. An absent price is the close. */
const double *universe_series(const Universe *universe, const char *field, gsize member);

/* The rows of a member's first bar, and of the one after its last; both 0 if it has none. */
void universe_life(const Universe *universe, gsize member, gsize *first, gsize *end);

/* Returns the rows from `first` up to, but without, `end`. Free with universe_free(). */
Universe *universe_copy(const Universe *universe, gsize first, gsize end);

static inline gsize universe_count(const Universe *universe)
{
    return universe->members->len;
}

static inline const Member *universe_member(const Universe *universe, gsize member)
{
    return universe->members->pdata[member];
}

static inline const double *universe_closes(const Universe *universe, gsize member)
{
    return universe->values[0] + member * universe->rows;
}
