#include "cli/runner_options.h"

#include "web/server_log.h"

static char *slots, *name;

const GOptionEntry RUNNER_OPTIONS[] = {
    {"slots", 0, 0, G_OPTION_ARG_FILENAME, &slots, "Backtests to run at once (the cores)", "N"},
    {"name", 0, 0, G_OPTION_ARG_FILENAME, &name, "What results call this machine (its host name)",
     "NAME"},
    {NULL},
};

bool runner_options_read(RunnerOptions *options, GError **error)
{
    gint64 count = MIN(g_get_num_processors(), MOST_LANES);
    if (!text_to_count(slots, "--slots", 1, MOST_LANES, &count, error))
        return false;
    *options = (RunnerOptions){name && *name ? name : NULL, (int)count, server_log_write};
    return true;
}
