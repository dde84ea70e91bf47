#include "cli/advance.h"

#include "base/log.h"
#include "base/message.h"
#include "cli/flags.h"
#include "cli/interrupt.h"
#include "cli/output.h"
#include "cli/review.h"
#include "cli/run_view.h"
#include "pipeline/run/disk_use.h"
#include "pipeline/run/document.h"
#include "pipeline/run/files.h"

static bool has_approve_flag(void)
{
    g_autoptr(json_t) given = flags_read(APPROVE_SETTINGS, NULL);
    return json_object_size(given) > 0;
}

const Approver *default_approver(void)
{
    static const Approver REVIEW = {.method = "review", .decide = review_ask};
    return has_approve_flag() ? &APPROVE_BY_POLICY : review_is_possible() ? &REVIEW : NULL;
}

static void print_next_step(const Run *run, const json_t *document, int status)
{
    const char *stage = json_get_string(json_object_get(document, "error"), "stage");
    g_autofree char *step = NULL;
    if (status == ERROR_UNAVAILABLE)
        step = g_strdup_printf("then continue with: rbi resume %s", run->id);
    else if (status == ERROR_STRATEGY)
        step = g_strdup_printf("its output is in %s/%s\n"
                               "to go on, correct %s/strategy.py and run: rbi resume %s",
                               run->dir, latest_file(run, FILE_OUTPUT).path, run->dir, run->id);
    else if (g_strcmp0(stage, "execute") == 0 ||
             (status == ERROR_INPUT && g_strcmp0(stage, "verify") == 0))
        step = g_strdup_printf("to keep the code, give the flags to: rbi rerun %s", run->id);
    if (step)
        output_message(STYLE_DIM, "    ", step);
}

static json_int_t newest_result(const json_t *document)
{
    return json_get_integer(document_latest_backtest(document), "number");
}

void advance_note_disk(const Run *run, GError **error)
{
    if (run->account)
        disk_note_run(run, *error ? NULL : error);
}

int advance_and_print(Run *run, const Approver *approver)
{
    g_autoptr(json_t) before = run_document(run);
    json_int_t known = newest_result(before);
    interrupt_advise_resume(run->id);
    log_step("run", "%s", run->id);

    g_autoptr(GError) error = NULL;
    pipeline_advance(run, approver, &error);
    advance_note_disk(run, &error);
    g_autoptr(json_t) document = run_document(run);
    bool has_news = error || newest_result(document) > known;
    if (!output_if_json(document))
        print_run(run, document, has_news ? known : 0);

    int status = error ? output_error(error) : 0;
    print_next_step(run, document, status);
    return status;
}

bool advance_read_flags(bool *approves, int *most_repairs, GError **error)
{
    g_autoptr(json_t) given = flags_read(REPAIR_SETTINGS, error);
    if (!given)
        return false;
    *most_repairs = json_object_size(given) > 0 ? (int)json_get_integer(given, "repairs") : -1;
    *approves = has_approve_flag();
    return true;
}

int submit_and_advance(Submission *submission, GError **error)
{
    if (!advance_read_flags(&submission->approve, &submission->repairs, error))
        return ERROR_INPUT;
    g_autoptr(Run) run = pipeline_submit(submission, error);
    return run ? advance_and_print(run, default_approver()) : ERROR_INPUT;
}
