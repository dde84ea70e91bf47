#include "cli/batch_view.h"
#include "cli/command.h"
#include "cli/output.h"
#include "cli/review.h"
#include "jobs/batch/entries.h"
#include "jobs/batch/report.h"
#include "pipeline/pipeline.h"

/* Someone else may have decided since the runs were listed. */
static void review_one(const Entry *entry, Turn *turn)
{
    const Approver approver = {.method = "review", .decide = review_ask_in_turn, .user = turn};
    g_autoptr(GError) error = NULL;
    g_autoptr(Run) run = run_open(entry->run, RUN_WRITE, &error);
    if (run && state_of(run, NULL) == STATE_WAITING)
        pipeline_advance(run, &approver, &error);
    if (error && error->code != ERROR_APPROVAL)
        output_error(error);
}

static int review_main(GStrv arguments, GError **error)
{
    g_auto(GStrv) words = command_parse(arguments, NULL, 0, 0, error);
    g_autoptr(GPtrArray) entries = words ? entries_find_waiting(error) : NULL;
    if (!entries)
        return ERROR_INPUT;
    if (entries->len > 0 && !review_is_possible())
        return error_set(
            error, ERROR_APPROVAL,
            "a review needs a terminal, and %u run%s waiting\n"
            "use one, or rbi approve RUN; rbi list --status awaiting_approval names them",
            entries->len, entries->len == 1 ? " is" : "s are");

    Turn turn = {.count = entries->len};
    for (turn.number = 1; turn.number <= turn.count && !turn.has_quit; turn.number++)
        review_one(entries->pdata[turn.number - 1], &turn);
    g_autoptr(json_t) report = report_new(entries, NULL);
    if (entries->len > 0 || output_is_json())
        return print_batch(report);
    output_text("No run awaits approval.\n");
    return 0;
}

const Command cmd_review = {
    .name = "review",
    .rank = 25,
    .usage = "",
    .summary = "Review all the code that awaits approval, one run after another",
    .details =
        "Each can be approved, declined or skipped. What you approve is tested at once, and\n"
        "it ends with a ranked table.\n",
    .main = review_main,
};
