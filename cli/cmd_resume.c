#include "cli/advance.h"
#include "cli/command.h"
#include "cli/flags.h"
#include "cli/sweeping.h"
#include "pipeline/replan.h"
#include "pipeline/sweep.h"

static int resume_main(GStrv arguments, GError **error)
{
    g_auto(GStrv) words =
        command_parse(arguments, FLAGS(BACKTEST_FLAGS, flags_of(APPROVE_SETTINGS)), 1, 1, error);
    g_autoptr(json_t) changes = words ? flags_request(error) : NULL;
    g_autoptr(Run) run = changes ? pipeline_open(words[0], RUN_WRITE, error) : NULL;
    if (!run || !pipeline_correct_request(run, changes, error))
        return ERROR_INPUT;
    g_autoptr(json_t) sweep = sweep_unfinished(run);
    if (sweep)
        return sweep_and_print(run, json_get_integer(sweep, "based_on"),
                               json_object_get(sweep, "axes"));
    return advance_and_print(run, default_approver());
}

const Command cmd_resume = {
    .name = "resume",
    .rank = 30,
    .usage = "RUN [OPTION...]",
    .summary = "Continue a run that stopped, or whose code you edited",
    .details =
        "RUN is an ID, or \"last\". A finished model request is never made again.\n"
        "A sweep that was stopped continues with the combinations that are left.\n"
        "Until the run has a result, flags such as --universe correct its data and settings.\n",
    .main = resume_main,
};
