/* The tasks that make and change runs. */
#include "pipeline/job.h"
#include "pipeline/stages.h"
#include "web/work/tasks.h"

static GBytes *name_run(const Run *run)
{
    return task_output(json_pack("{s:s}", "run", run->id));
}

GBytes *task_submit(const Order *order, GError **error)
{
    const json_t *repairs = json_object_get(order->input, "repairs");
    bool is_edit = order->run && json_object_get(order->input, "code_path");
    Submission submission = {
        .source = json_object_get(order->input, "source"),
        .code_path = json_get_string(order->input, "code_path"),
        .approve = json_is_true(json_object_get(order->input, "approve")),
        .request = json_object_get(order->input, "request"),
        .repairs = repairs ? (int)json_integer_value(repairs) : -1,
        .parent = is_edit ? NULL : order->run,
        .account = order->account,
    };
    g_autoptr(Run) run = pipeline_submit(&submission, error);
    if (run && is_edit)
        revision_link(run, order->run);
    return run && (!is_edit || run_save(run, error)) ? name_run(run) : NULL;
}

GBytes *task_rerun(const Order *order, GError **error)
{
    if (!pipeline_plan_rerun(order->run, json_object_get(order->input, "request"), error))
        return NULL;
    return job_mark_queued(order->run, error) ? name_run(order->run) : NULL;
}

GBytes *task_job(const Order *order, GError **error)
{
    return job_do(order->input, error) ? task_output(json_object()) : NULL;
}
