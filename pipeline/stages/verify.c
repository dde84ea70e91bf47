#include "base/file.h"
#include "base/log.h"
#include "base/message.h"
#include "pipeline/run/attempt.h"
#include "pipeline/run/code.h"
#include "pipeline/run/files.h"
#include "pipeline/run/plan.h"
#include "pipeline/stages/stages.h"
#include "verify/adapt/parameters.h"

/* Whoever chose the data knows that the script's own is replaced, and what a script names is looked
 * for. */
static void keep_warnings(Run *run, Warnings *warnings)
{
    json_t *origin = json_object_get(warnings_find(warnings, "data_replaced"), "origin");
    if (origin) /* an edit starts from adapted code, which no longer names any */
        set_json(&run->loads, json_incref(origin));
    if (origin || request_names_data(run->request))
        warnings_remove(warnings, "data_replaced");
    run_add_warnings(run, warnings);
}

/* Code that has passed keeps its bytes, and so its approval, even if a later release would adapt
 * the original in another way. */
static Checked *check(Run *run, GError **error)
{
    g_autoptr(json_t) earlier = run_read_json(run, latest_file(run, FILE_VERDICT).path, NULL);
    bool has_passed = json_says(earlier, "verdict", "pass");
    g_autoptr(GBytes) code =
        run_read(run, latest_file(run, has_passed ? FILE_CODE : FILE_ORIGINAL).path, error);
    if (!code)
        return NULL;
    if (has_passed)
        return code_check_again(code);

    g_autoptr(Checked) checked = code_check(code);
    keep_warnings(run, checked->warnings);
    if (!g_bytes_equal(checked->code, code) &&
        !attempt_write_diff(run, latest_file(run, FILE_ADAPT_DIFF).path, code, checked->code,
                            error))
        return NULL;
    return g_steal_pointer(&checked);
}

static bool check_parameters(const Run *run, const char *code, GError **error)
{
    for (gsize number = 1; number <= run->backtests->len; number++) {
        const Plan *plan = run_plan(run, number);
        if (!run_has(run, result_file(number, FILE_RESULT).path) &&
            !parameters_check(code, plan->strategy, plan->params, error))
            return false;
    }
    return true;
}

bool stage_verify(Run *run, const Approver *approver G_GNUC_UNUSED, GError **error)
{
    if (!attempt_adopt_edit(run, error))
        return false;
    g_autoptr(Checked) checked = check(run, error);
    if (!checked || !run_write(run, latest_file(run, FILE_CODE).path, checked->code, error) ||
        !attempt_write_working_copy(run, checked->code, error) ||
        !run_write_json(run, latest_file(run, FILE_VERDICT).path, checked->verdict, error))
        return false;

    if (!checked->passes)
        return error_set(
            error, ERROR_REJECTED,
            "the safety check rejected the code, and nothing ran\n" MENTION(
                "correct", "to continue, correct %s/" FILE_WORKING_COPY " and run: rbi resume %s"),
            run->dir, run->id);
    log_step("verify", "the code passed the safety check");
    return check_parameters(run, bytes_text(checked->code), error);
}
