/* Decisions on a run's code, and more work on a run that is at rest. */
#include "base/message.h"
#include "base/setting_value.h"
#include "base/text.h"
#include "jobs/queue/job.h"
#include "pipeline/backtest/sweeps.h"
#include "pipeline/replan.h"
#include "pipeline/review.h"
#include "pipeline/run/approval.h"
#include "pipeline/run/disk_use.h"
#include "pipeline/run/files.h"
#include "pipeline/sweep.h"
#include "results/sweep/grid.h"
#include "store/quota.h"
#include "verify/adapt/parameters.h"
#include "web/api/handlers.h"
#include "web/api/inputs.h"
#include "web/http/problem.h"
#include "web/server_log.h"
#include "web/work/workers.h"

bool check_room(Request *request, GError **error)
{
    const Account *account = &request->caller.account;
    return quota_check(account, QUOTA_QUEUED_RUNS, 1, error) &&
           upload_reserve(&request->upload, account, MAX(request->upload.size, 1), error);
}

bool queue_work(Request *request, const char *id, json_t *work, GError **error)
{
    g_autoptr(json_t) owned = work ?: json_pack("{s:s}", "kind", "advance");
    g_autoptr(Run) run = run_open(id, RUN_READ, error);
    if (!run || !(request->start_work ? request->start_work(run, owned, error)
                                      : queue_add(run, json_incref(owned), request->key, error)))
        return false;
    /* The job is accepted whatever happens now, and its worker measures the run again. */
    g_autoptr(GError) cause = NULL;
    if (!disk_note_run(run, &cause))
        server_log_error("measuring a run", cause);
    workers_wake();
    return true;
}

static bool queue_and_reply(Request *request, json_t *work, GError **error)
{
    return queue_work(request, request->subject, work, error) &&
           reply_run(request, MHD_HTTP_ACCEPTED, request->subject, error);
}

static bool mark_queued(const Request *request, GError **error)
{
    g_autoptr(Run) run = run_open(request->subject, RUN_WRITE, error);
    return run && job_mark_queued(run, error);
}

/* `statuses` are those that will do, and end in NULL. Without any, all that are at rest will. */
static bool check_status(const Request *request, const char *const *statuses, const char *advice,
                         GError **error)
{
    RunState state;
    if (!find_run_state(request, &state, error))
        return false;
    if (state.has_job || g_str_equal(state.status, "running"))
        return problem_set(error, PROBLEM_CONFLICT, "the run is %s\nwait for it, or cancel it",
                           state.status);
    return !statuses || g_strv_contains(statuses, state.status) ||
           problem_set(error, PROBLEM_CONFLICT, "the run's status is %s\n%s", state.status, advice);
}

static bool check_hash(const Request *request, const Run *run, GError **error)
{
    const char *own = review_code_sha256(run);
    if (own && g_ascii_strcasecmp(own, json_get_string(request->input, "code_sha256")) == 0)
        return true;
    return problem_set(error, PROBLEM_STALE_CODE, "%s, so nothing was decided\n%s",
                       own ? "the run's code is not the one that the hash names"
                           : "the run has no code that the safety check has seen",
                       own ? "review the code as it is now" : "wait for it, then review it");
}

/* The hash is checked again under the lock, since a command line may be editing the code. */
static bool decide(Request *request, Decision decision, GError **error)
{
    const char *method = *request->caller.session ? "review" : "command";
    g_autoptr(Run) run = run_open(request->subject, RUN_WRITE, error);
    return run && check_hash(request, run, error) &&
           review_decide(run, decision, method, request_account(request), error) &&
           request_record(request, decision == DECISION_APPROVED ? "approve" : "reject",
                          json_pack("{s:s, s:s, s:s}", "run", run->id, "code_sha256",
                                    review_code_sha256(run), "method", method),
                          error);
}

bool approve_run(Request *request, GError **error)
{
    RunState state;
    g_autoptr(Run) run = run_open(request->subject, RUN_READ, error);
    if (!run || !check_hash(request, run, error) || !find_run_state(request, &state, error))
        return false;
    bool has_gone_on =
        state.has_job ||
        !g_strv_contains((const char *[]){"awaiting_approval", "rejected", NULL}, state.status);
    if (has_gone_on && attempt_is_approved(run, attempt_count(run)))
        return reply_run(request, MHD_HTTP_ACCEPTED, run->id, error);
    return check_status(request, NULL, NULL, error) && check_room(request, error) &&
           decide(request, DECISION_APPROVED, error) && mark_queued(request, error) &&
           queue_and_reply(request, NULL, error);
}

bool reject_run(Request *request, GError **error)
{
    g_autoptr(Run) run = run_open(request->subject, RUN_READ, error);
    return run && check_hash(request, run, error) &&
           check_status(request, (const char *[]){"awaiting_approval", "rejected", NULL},
                        "only code that awaits approval can be declined", error) &&
           decide(request, DECISION_DECLINED, error) && show_run(request, error);
}

/* `task` is "rerun" or "correct". */
static bool plan_again(Request *request, const char *task, json_t *changes, GError **error)
{
    g_autoptr(json_t) planned =
        delegate(request, task,
                 json_pack("{s:s, s:O, s:O*}", "run", request->subject, "request", changes,
                           "result", json_object_get(request->input, "result")),
                 error);
    if (!planned)
        disk_note_data(request_account(request), NULL); /* bars may have been fetched on the way */
    return planned != NULL;
}

static bool queue_sweep(Request *request, const Run *run, json_t *axes, gsize basis, GError **error)
{
    g_autoptr(json_t) earlier = sweeps_of(run);
    return queue_and_reply(request,
                           json_pack("{s:s, s:O, s:I, s:I}", "kind", "sweep", "axes", axes,
                                     "result", (json_int_t)basis, "earlier_sweeps",
                                     (json_int_t)json_array_size(earlier)),
                           error);
}

bool resume_run(Request *request, GError **error)
{
    g_autoptr(json_t) changes = inputs_to_request(request->input, error);
    g_autoptr(Run) run = changes ? run_open(request->subject, RUN_READ, error) : NULL;
    g_autoptr(json_t) stopped =
        run && json_object_size(request->input) == 0 ? sweep_unfinished(run) : NULL;
    if (stopped)
        return check_status(request, NULL, NULL, error) && check_room(request, error) &&
               queue_sweep(request, run, json_object_get(stopped, "axes"),
                           json_get_integer(stopped, "based_on"), error);
    return run &&
           check_status(request,
                        run->unanswered ? NULL : (const char *[]){"failed", "queued", NULL},
                        "only a run that failed or was cancelled can be resumed", error) &&
           check_room(request, error) &&
           (json_object_size(request->input) > 0 ? plan_again(request, "correct", changes, error)
                                                 : mark_queued(request, error)) &&
           queue_and_reply(request, NULL, error);
}

bool rerun_run(Request *request, GError **error)
{
    g_autoptr(json_t) changes = inputs_to_request(request->input, error);
    return changes && check_status(request, NULL, NULL, error) && check_room(request, error) &&
           plan_again(request, "rerun", changes, error) && queue_and_reply(request, NULL, error);
}

/* A sweep starts from a result, so other data gets one first, and `*number` is then 0. */
static bool plan_other_data(Request *request, gsize *number, GError **error)
{
    g_autoptr(json_t) given = json_copy(request->input);
    json_object_del(given, "params");
    if (json_array_size(json_object_get(given, "data")) > 1)
        return error_set(error, ERROR_INPUT,
                         "a sweep takes one " SETTING("data") "\nsweep each set of bars in turn");
    g_autoptr(json_t) changes = fields_read(REQUEST_SETTINGS, given);
    if (json_object_size(changes) == 0)
        return true;
    *number = 0;
    return plan_again(request, "rerun", changes, error);
}

static json_t *parse_axes(const json_t *params, GError **error)
{
    const char *texts[MOST_TEXTS + 1] = {NULL};
    for (gsize i = 0; i < json_array_size(params); i++)
        texts[i] = json_string_value(json_array_get(params, i));
    return sweep_axes_parse(texts, error);
}

/* The sweep would find this too, but only after its wait in the queue. */
static bool check_axes(const Run *run, gsize number, const json_t *axes, GError **error)
{
    g_autoptr(Result) basis = replan_choose_result(run, number ?: run->backtests->len, error);
    FOR_EACH_ITEM (axis, basis ? axes : NULL) {
        const char *name = json_get_string(axis, "name");
        if (!json_object_get(basis->params, name))
            return parameters_refuse("the strategy", name, basis->params, error);
    }
    return basis != NULL;
}

bool sweep_run(Request *request, GError **error)
{
    g_autoptr(json_t) axes = parse_axes(json_object_get(request->input, "params"), error);
    gsize number = request_integer(request, "result", 0);
    if (!axes || !check_status(request, (const char *[]){"done", number ? "failed" : NULL, NULL},
                               "a sweep starts from a result, so let the run finish", error))
        return false;
    g_autoptr(Run) run = run_open(request->subject, RUN_READ, error);
    if (!run || !check_axes(run, number, axes, error) || !check_room(request, error) ||
        !plan_other_data(request, &number, error))
        return false;
    return queue_sweep(request, run, axes, number, error);
}
