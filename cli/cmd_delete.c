#include "cli/command.h"
#include "cli/output.h"
#include "pipeline/pipeline.h"

static int delete_main(GStrv arguments, GError **error)
{
    g_auto(GStrv) words = command_parse(arguments, NULL, 1, 1, error);
    if (!words || !pipeline_delete(words[0], error))
        return ERROR_INPUT;
    g_autoptr(json_t) document = json_pack("{s:s}", "deleted", words[0]);
    if (!output_if_json(document))
        output_text("Deleted run %s.\n", words[0]);
    return 0;
}

const Command cmd_delete = {
    .name = "delete",
    .rank = 70,
    .usage = "RUN",
    .summary = "Remove a run, with its files and its metrics",
    .details = "RUN is an ID in full. Snapshots of bars stay, since other runs may share them.\n",
    .main = delete_main,
};
