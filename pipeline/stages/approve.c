#include "base/log.h"
#include "base/message.h"
#include "pipeline/run/approval.h"
#include "pipeline/run/attempt.h"
#include "pipeline/run/files.h"
#include "pipeline/stages/clock.h"
#include "pipeline/stages/stages.h"

/* A run's --approve outlasts a crash, but covers only the code that the run itself came to. */
static bool policy_applies(const Run *run)
{
    return run->approve_by_policy && !g_str_equal(attempt_origin(run), "edit");
}

static bool decide(Run *run, const Approver *approver, Decision *decision, GError **error)
{
    if (!approver)
        return true;
    g_autoptr(json_t) dossier = approval_dossier(run, attempt_count(run), error);
    if (dossier)
        *decision = approver->decide(dossier, approver->user);
    return dossier != NULL;
}

bool stage_approve(Run *run, const Approver *approver, GError **error)
{
    if (!clock_check_run(run, error))
        return false;
    const char *hash = run_hash(run, latest_file(run, FILE_CODE).path);
    if (approver && approver->only_sha256 && g_ascii_strcasecmp(approver->only_sha256, hash) != 0)
        return error_set(
            error, ERROR_APPROVAL,
            "the code's SHA-256 is %s, and not the one given, so it did not run\n" REVIEW("%s"),
            hash, run->id);
    if (attempt_is_approved(run, attempt_count(run)))
        return true;
    bool by_policy = policy_applies(run);
    Decision decision = by_policy ? DECISION_APPROVED : DECISION_LATER;
    if (!by_policy && !decide(run, approver, &decision, error))
        return false;
    const char *method = by_policy || !approver ? "policy" : approver->method;
    const char *submitter = by_policy ? run->account : NULL;
    if (decision != DECISION_LATER &&
        !approval_record(run, decision, method, submitter ?: g_get_user_name(), error))
        return false;

    if (decision != DECISION_APPROVED)
        return error_set(error, ERROR_APPROVAL, "the code %s, and nothing ran\n" REVIEW("%s"),
                         decision == DECISION_DECLINED ? "was declined" : "awaits approval",
                         run->id);
    if (g_str_equal(method, "policy"))
        log_step("approve", "approved automatically%s; nobody reviewed the code",
                 submitter ? "" : " (--approve)");
    else
        log_step("approve", "approved by %s", method);
    return true;
}
