#include "cli/advance.h"
#include "cli/command.h"
#include "cli/flags.h"
#include "cli/review.h"
#include "pipeline/run/files.h"

static char *expected_sha256;

static const GOptionEntry OPTIONS[] = {
    {"code-sha256", 0, 0, G_OPTION_ARG_FILENAME, &expected_sha256,
     "Approve only if the code has this hash, without asking", "HEX"},
    {NULL},
};

/* With nobody to ask, the command itself is the decision: on the code that was there when it was
 * given, and not on a repair that follows. */
static Decision approve_by_command(const json_t *dossier, void *known_attempts)
{
    if ((gsize)json_get_integer(dossier, "attempt") > GPOINTER_TO_SIZE(known_attempts) &&
        !json_says(dossier, "origin", "edit"))
        return DECISION_LATER;
    review_show(dossier);
    return DECISION_APPROVED;
}

static int approve_main(GStrv arguments, GError **error)
{
    g_auto(GStrv) words =
        command_parse(arguments, FLAGS(OPTIONS, flags_of(APPROVE_SETTINGS)), 1, 1, error);
    g_autoptr(Run) run = words ? pipeline_open(words[0], RUN_WRITE, error) : NULL;
    if (!run)
        return ERROR_INPUT;
    if (attempt_count(run) == 0)
        return error_set(error, ERROR_INPUT,
                         "run %s has no code to approve yet\ngo on with: rbi resume %s", run->id,
                         run->id);
    const Approver command = {"command", approve_by_command, GSIZE_TO_POINTER(attempt_count(run)),
                              expected_sha256};
    return advance_and_print(run, expected_sha256 ? &command : default_approver() ?: &command);
}

const Command cmd_approve = {
    .name = "approve",
    .rank = 20,
    .usage = "RUN",
    .summary = "Review a run's code, and test it if you approve",
    .details = "On a terminal it asks. Elsewhere it approves, and that is recorded as a command,\n"
               "not as a review.\n",
    .main = approve_main,
};
