/* The terms on which an instrument is traded: a request's settings, made definite for its bars. */
#pragma once

#include "market/bars.h"

typedef struct {
    const char *name;
    double commission, spread;
    double fee_per_contract; /* in place of the commission, once a contract's size is known */
    bool is_fractional;
} UsualCosts;

/* Ends with a NULL name. */
extern const UsualCosts MARKETS[];

/* Returns `stated` over `known`, which are the data's own settings, with pips and points as
 * "spread_points" and "slippage_points". For the library's engine, fails on any setting that it
 * cannot do, but leaves out a market that was not stated. Free with json_decref(). */
json_t *terms_settle(const json_t *stated, const json_t *known, const Bars *bars,
                     bool is_for_library, GError **error);

/* The same for one member of a universe, with the member's own settings as `known`. */
json_t *terms_of_member(const Bars *bars, gsize member, const json_t *stated, GError **error);

/* Returns what is assumed where neither the user's `settings` nor the script says otherwise. Free
 * with json_decref(). */
json_t *terms_defaults(const json_t *settings);

/* Adds those to a portfolio's `settings`, as execute/runtime/settings.py does to a script's. */
void terms_add_defaults(json_t *settings);

/* Returns a plan's `settings` with the defaults; for a universe, those of its first member. Free
 * with json_decref(). */
json_t *terms_in_force(const Bars *bars, const json_t *settings);

/* Returns the costs among `settings`, as "commission 0.05%, spread 0.02%" or "no costs". Free with
 * g_free(). */
char *terms_describe_costs(const json_t *settings);
