#include "cli/advance.h"
#include "cli/command.h"
#include "cli/flags.h"
#include "pipeline/replan.h"

static int rerun_main(GStrv arguments, GError **error)
{
    g_auto(GStrv) words = command_parse(
        arguments, FLAGS(flags_of(BASIS_SETTINGS), BACKTEST_FLAGS, flags_of(APPROVE_SETTINGS)), 1,
        1, error);
    g_autoptr(json_t) own = words ? flags_read(BASIS_SETTINGS, error) : NULL;
    g_autoptr(json_t) changes = own ? flags_request(error) : NULL;
    g_autoptr(Run) run = changes ? pipeline_open(words[0], RUN_WRITE, error) : NULL;
    if (!run || !pipeline_plan_rerun(run, json_get_integer(own, "result"), changes, error))
        return ERROR_INPUT;
    return advance_and_print(run, default_approver());
}

const Command cmd_rerun = {
    .name = "rerun",
    .rank = 40,
    .usage = "RUN [OPTION...]",
    .summary = "Test a run's code again, with other data, costs or parameters",
    .details = "No model is called. The new results are added to the run, and whatever the flags\n"
               "do not change is as the run first had it, or as in --result.\n",
    .main = rerun_main,
};
