/* How a test stands to its source, and what became of the source's claims. web/api/schemas.txt
 * describes the keys. */
#pragma once

#include "results/metrics/table.h"

// clang-format off
/* A way in which the test is not of the source's own strategy. The verdict opens with its phrase. */
#define DEPARTURE(_) _(TEXT, kind) _(TEXT, phrase) _(TEXT, message)
JSON_STRUCT(Departure, departure, DEPARTURE)

#define FIT(_) \
    _(JSON, choices) /* a sentence for each of "data", "series", "bars" and so on */ \
    _(LIST, departures, Departure) _(JSON, assumed) _(JSON, left_out) \
    _(NUMBER, usual_commission) /* the market's, if the test pays the source's costs */
JSON_STRUCT(Fit, fit, FIT)

/* "agrees" is true, false, or null where the data cannot tell. */
#define CLAIM(_) _(TEXT, metric) _(NUMBER, claimed) _(NUMBER, measured) _(NUMBER, tolerance) \
    _(JSON, agrees) _(TEXT, quote) _(TEXT, where)
JSON_STRUCT(Claim, claim, CLAIM)

/* The bars that some figures are of, and the costs that they are after. */
#define STRETCH(_) _(TEXT, start) _(TEXT, end) _(TEXT, costs) _(PART, buy_hold, Metrics)
JSON_STRUCT(Stretch, stretch, STRETCH)

#define REPLICATION(_) _(TEXT, outcome) _(TEXT, sentence) _(LIST, claims, Claim) \
    _(JSON, period) _(TEXT, published) _(NUMBER, covered_pct) \
    _(MAYBE, in_period, Metrics) _(MAYBE, period_tested, Stretch) \
    _(MAYBE, since_published, Metrics) _(MAYBE, since_tested, Stretch) _(JSON, notes)
JSON_STRUCT(Replication, replication, REPLICATION)
// clang-format on
#undef CLAIM

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fit, fit_free)
