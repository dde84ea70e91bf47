#include "cli/advance.h"
#include "cli/command.h"
#include "cli/flags.h"

static int resume_main(GStrv arguments, GError **error)
{
    g_auto(GStrv) words = command_parse(arguments, FLAGS(flags_of(APPROVE_SETTINGS)), 1, 1, error);
    g_autoptr(Run) run = words ? pipeline_open(words[0], RUN_WRITE, error) : NULL;
    return run ? advance_and_print(run, default_approver()) : ERROR_INPUT;
}

const Command cmd_resume = {
    .name = "resume",
    .rank = 30,
    .usage = "RUN",
    .summary = "Go on with a run that stopped, or whose code you edited",
    .details = "RUN is an ID, or \"last\". A finished model request is never made again.\n",
    .main = resume_main,
};
