/* The backtests that a run is to make. Each is bound to a snapshot of its bars when it is planned,
 * so that bad data fails before a model is paid, and a resumed run tests the same bars. The caller
 * frees what is returned. */
#pragma once

#include "execute/backtest.h"
#include "pipeline/run/run.h"

/* Fills in the default data, and makes the paths absolute. */
void request_complete(json_t *request);

/* Returns one Plan for each data spec, or one for a universe. */
GPtrArray *plans_from_request(const json_t *request, GError **error);

/* Returns the run's request, completed, with `changes` over it. */
json_t *request_with_changes(const Run *run, json_t *changes, bool drops_params);

/* Adds copies of `plans` to the run, in place of any that are unfinished. */
void plans_append(Run *run, Plan *const *plans, gsize count);

/* If older code finished any of the latest plans, plans them all again, on the same snapshots. */
void plans_renew(Run *run);

/* Returns a copy of the parts of a plan, besides its bars, that can change its result. */
json_t *plan_recipe(const Plan *plan);

/* Such a plan, and a schedule of it, keeps that release's ways: no dividends or splits, as in
 * MarketOptions; the default commission beside a spread; and the library's fractional units. */
bool plan_is_from_first_release(const Plan *plan);

/* Sets `*job` to test `code` on `bars` as the plan says. It borrows from all three. */
bool plan_to_job(const Plan *plan, const char *code, const Bars *bars, BacktestJob *job,
                 GError **error);

/* Plans the run's backtests again, on data read afresh. `changes` has the form of a request.
 * Follow it with pipeline_advance(). */
bool pipeline_plan_rerun(Run *run, json_t *changes, GError **error);

/* The same for a run that has no result yet, and so may still call the model. Without changes, it
 * does nothing. */
bool pipeline_correct_request(Run *run, json_t *changes, GError **error);
