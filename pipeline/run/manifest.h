/* What a run's manifest holds. */
#pragma once

#include "base/json_struct.h"
#include "results/fit.h"
#include "store/listing.h"

// clang-format off
/* A version of the run's code. Its origin is "file", "response", "model", "revision", "repair" or
 * "edit", and its fault is what a repair was asked to mend. */
#define ATTEMPT(_) _(TEXT, origin) _(TEXT, created) _(TEXT, fault)
JSON_STRUCT(Attempt, attempt, ATTEMPT)

/* One backtest: the request, for one snapshot, with its settings as terms_settle() gives them.
 * Where the user names no data it has none, and an empty hash, until pipeline/fit/ finds some. */
#define PLAN(_) \
    _(TEXT, data) _(TEXT, data_sha256) _(JSON, data_options) _(JSON, warnings) \
    _(JSON, sources)        /* the request's "universe", "with" and what goes with those */ \
    _(JSON, settings) _(JSON, params) _(TEXT, strategy) _(TEXT, engine) _(NUMBER, timeout) \
    _(TEXT, published) _(JSON, request) /* as the user gave it, for this data alone */ \
    _(MAYBE, fit, Fit) _(TEXT, fitted_to) _(JSON, unfitted) /* the hash of its needs; itself before */ \
    _(JSON, own_costs) _(JSON, real_costs) /* its settings with the source's costs, and without */ \
    _(FLAG, counts_payouts) /* see plan_is_from_first_release() */ \
    _(COUNT, batch)         /* the index of the first of those that were planned with it */ \
    _(COUNT, attempt)       /* whose code it ran, or 0 */ \
    _(COUNT, sweep)         /* that chose its parameters, or 0 */
JSON_STRUCT(Plan, plan, PLAN)

/* Why a run stopped. Its JSON is as message_put() makes it. */
#define STOP(_) _(TEXT, stage) _(TEXT, message)
JSON_STRUCT(Stop, stop, STOP)

/* What the latest batch that worked on the run noted: see jobs/batch/setup.h. */
#define BATCH_NOTES(_) _(TEXT, setup) _(JSON, bars) _(TEXT, model) _(TEXT, stock) \
    _(COUNT, repairs)    /* the most that it was ever allowed */ \
    _(JSON, final_error) /* the run's error, if another try would only repeat it */
JSON_STRUCT(BatchNotes, batch_notes, BATCH_NOTES)

/* A file that is about to get a new version, and its hash until then. */
#define REPLACING(_) _(TEXT, file) _(TEXT, sha256)
JSON_STRUCT(Replacing, replacing, REPLACING)

/* A result that a schedule keeps, and the hashes of the bars that it needs. */
#define KEPT_RESULT(_) _(COUNT, number) _(COUNT, bytes) _(JSON, bars)
JSON_STRUCT(KeptResult, kept_result, KEPT_RESULT)

#define SCHEDULE_STATE(_) \
    _(JSON, plan) _(FLAG, counts_payouts) _(COUNT, trials) /* what each backtest is made from */ \
    _(COUNT, since) _(COUNT, approved) _(COUNT, added) /* as in results/forward/forward.h */ \
    _(JSON, resumed)     /* the last bar when it was added again, if it was */ \
    _(COUNT, revision)   /* rises with each change */ \
    _(TEXT, bars) _(COUNT, arrived) /* the hash of the last bars seen, and when they last grew */ \
    _(COUNT, tested_end) /* the last bar of the last backtest */ \
    _(FLAG, ends_lines)  /* as in market/data/growing.h */ \
    _(TEXT, fallen_from) /* the peak of the last drawdown that was told */ \
    _(JSON, files)       /* by role: "forward", "trades", "backtest", "events" and "checked" */ \
    _(LIST, kept, KeptResult)
JSON_STRUCT(ScheduleState, schedule_state, SCHEDULE_STATE)

/* As Schedule in web/api/schemas.txt, without "forward", and with its state. */
#define SCHEDULE(_) \
    _(TEXT, id) _(TEXT, run) _(FLAG, active) _(TEXT, data) _(JSON, data_options) \
    _(COUNT, based_on) _(COUNT, attempt) _(TEXT, code_sha256) _(TEXT, strategy) _(JSON, settings) \
    _(JSON, stale_after_seconds) _(COUNT, results) _(JSON, last_result) \
    _(JSON, warnings) _(JSON, failure) _(JSON, stale) _(PART, state, ScheduleState)
JSON_STRUCT(Schedule, schedule, SCHEDULE)

#define RUN(_) \
    _(OWN, id, char *) _(OWN, dir, char *) _(OWN, lock, int) \
    _(TEXT, created) _(TEXT, title) _(TEXT, account) _(TEXT, parent) _(JSON, source) \
    _(JSON, request) _(JSON, found) /* see pipeline/fit/search.h */ \
    _(JSON, loads) /* the data that its script last named, as in verify/adapt/origin.h */ \
    _(FLAG, approve_by_policy) _(COUNT, repairs) \
    _(WORD, status, RunStatus, RUN_STATUSES) _(TEXT, stage) _(MAYBE, error, Stop) _(FLAG, cancelled) \
    _(JSON, files) /* the hash of each, in the order of writing */ _(MAYBE, replacing, Replacing) \
    _(JSON, warnings) _(JSON, exchanges) _(TEXT, unanswered) _(TEXT, unanswered_kind) \
    _(LIST, attempts, Attempt) _(LIST, backtests, Plan) _(JSON, runtime) _(JSON, limits) \
    _(JSON, pooled) /* see pipeline/backtest/pooled.h */ \
    _(LIST, schedules, Schedule) _(COUNT, scheduled) /* their results so far */ _(MAYBE, batch, BatchNotes)
JSON_STRUCT(Run, manifest, RUN)
// clang-format on
#undef RUN
#undef SCHEDULE

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Schedule, schedule_free)

/* Both are numbered from 1, and are NULL where there is none. */
static inline Attempt *run_attempt(const Run *run, gsize number)
{
    return number - 1 < run->attempts->len ? run->attempts->pdata[number - 1] : NULL;
}

static inline Plan *run_plan(const Run *run, gsize number)
{
    return number - 1 < run->backtests->len ? run->backtests->pdata[number - 1] : NULL;
}
