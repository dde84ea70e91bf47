#include "base/text.h"
#include "cli/command.h"
#include "cli/output.h"
#include "jobs/upkeep/backup.h"

static int backup_main(GStrv arguments, GError **error)
{
    g_auto(GStrv) words = command_parse(arguments, NULL, 1, 1, error);
    g_autoptr(json_t) backup = words ? backup_make(words[0], error) : NULL;
    if (!backup)
        return ERROR_INPUT;
    json_int_t runs = json_get_integer(backup, "runs");
    if (!output_if_json(backup))
        output_text(
            "The backup is in %s: %" JSON_INTEGER_FORMAT " run%s, %s.\n",
            json_get_string(backup, "backup"), runs, runs == 1 ? "" : "s",
            SHORT(g_format_size_full(json_get_integer(backup, "bytes"), G_FORMAT_SIZE_IEC_UNITS)));
    return 0;
}

const Command cmd_backup = {
    .name = "backup",
    .rank = 107,
    .usage = "FOLDER",
    .summary = "Copy the database, the runs and the data to a new folder",
    .details = "A server may be running. To restore, set RBI_HOME to the folder, or move it into\n"
               "RBI_HOME's place. The config file, and so the model's key, is not in it.\n",
    .main = backup_main,
};
