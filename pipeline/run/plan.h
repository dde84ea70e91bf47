/* The backtests that a run is to make. Each is bound to a snapshot of its bars when it is planned,
 * so that bad data fails before a model is paid, and a resumed run tests the same bars. The caller
 * frees each JSON value that is returned. */
#pragma once

#include "execute/backtest.h"
#include "pipeline/run/run.h"

/* Fills in the default data, and makes the paths absolute. */
void request_complete(json_t *request);

/* Returns one plan for each data spec: the request, with "data", "data_sha256", "warnings" and
 * "counts_payouts", and with its "settings" as terms_settle() gives them. A stored plan may lack
 * "counts_payouts", which is as for market_follow(). */
json_t *plans_from_request(json_t *request, GError **error);

/* Returns the run's request, completed, with `changes` over it. */
json_t *request_with_changes(const Run *run, json_t *changes, bool drops_params);

/* Adds `plans` to the run, in place of any that are unfinished. */
void plans_append(Run *run, json_t *plans);

/* If older code finished any of the latest plans, plans them all again, on the same snapshots. */
void plans_renew(Run *run);

/* Returns a copy of the parts of a plan, besides its bars, that can change its result. */
json_t *plan_recipe(const json_t *plan);

/* Whether a plan or a request asks for the reference engine. */
bool plan_is_for_library(const json_t *plan);

/* Sets `*job` to test `code` on `bars` as the plan says. It borrows from all three. */
bool plan_to_job(const json_t *plan, const char *code, const Bars *bars, BacktestJob *job,
                 GError **error);

/* Plans the run's backtests again, on data read afresh. `changes` has the form of a request.
 * Follow it with pipeline_advance(). */
bool pipeline_plan_rerun(Run *run, json_t *changes, GError **error);
