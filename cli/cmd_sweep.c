#include "base/message.h"
#include "cli/advance.h"
#include "cli/command.h"
#include "cli/flags.h"
#include "cli/sweeping.h"
#include "pipeline/replan.h"
#include "pipeline/sweep.h"
#include "results/sweep/grid.h"

static GStrv params, data;

static const GOptionEntry OPTIONS[] = {
    {"param", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &params,
     "Values to try, or NAME=a,b,c; may be repeated", "NAME=A:B:STEP"},
    {"data", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &data,
     "The prices to sweep on (those of the latest result)", "SPEC"},
    {NULL},
};

/* A sweep starts from a result, so other data gets one first, and `*number` is then 0. */
static bool plan_other_data(Run *run, gsize *number, GError **error)
{
    g_autoptr(json_t) options = flags_data_options();
    g_autoptr(json_t) changes = flags_read(SOURCE_SETTINGS, error);
    if (!changes)
        return false;
    if (!data && json_object_size(changes) == 0)
        return json_object_size(options) == 0 ||
               error_set(error, ERROR_INPUT,
                         "flags on how to read data need --data\nname the data that they are for");
    json_object_set(changes, "data_options", options);
    if (data && (data[1] || json_object_set_new(changes, "data", json_pack("[s]", data[0])) != 0))
        return error_set(
            error, ERROR_INPUT,
            "a sweep takes one --data, named in UTF-8\nsweep each set of bars in turn");
    gsize basis = *number;
    *number = 0;
    return pipeline_plan_rerun(run, basis, changes, error);
}

static int sweep_main(GStrv arguments, GError **error)
{
    g_auto(GStrv) words =
        command_parse(arguments,
                      FLAGS(OPTIONS, flags_of(BASIS_SETTINGS), flags_of(SOURCE_SETTINGS),
                            DATA_FLAGS, flags_of(APPROVE_SETTINGS)),
                      1, 1, error);
    g_autoptr(json_t) axes = words ? sweep_axes_parse((const char *const *)params, error) : NULL;
    g_autoptr(json_t) own = axes ? flags_read(BASIS_SETTINGS, error) : NULL;
    g_autoptr(Run) run = own ? pipeline_open(words[0], RUN_WRITE, error) : NULL;
    gsize number = json_get_integer(own, "result");
    g_autoptr(Result) basis = run && number ? replan_choose_result(run, number, error) : NULL;
    if (!run || (number && !basis) || !plan_other_data(run, &number, error))
        return ERROR_INPUT;
    sweep_prepare(run, number);
    return sweep_and_print(run, number, axes);
}

const Command cmd_sweep = {
    .name = "sweep",
    .rank = 47,
    .usage = "RUN --param NAME=A:B:STEP... [OPTION...]",
    .summary = "Optimise parameters in sample, and judge them out of sample",
    .details = "  rbi sweep last --param fast=5:30:5 --param slow=20,50,100\n\n"
               "Every combination is run, up to " G_STRINGIFY(
                   SWEEP_MOST_POINTS) ", with the data and "
                                      "settings of the latest result.\n"
                                      "The chosen one is added to the run as a result. Each counts "
                                      "as a trial, and makes\n"
                                      "later verdicts on this data stricter. If it is stopped, the "
                                      "same command or\n"
                                      "rbi resume continues with the combinations that are left.\n",
    .main = sweep_main,
};
