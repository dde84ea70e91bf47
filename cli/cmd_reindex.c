#include "cli/command.h"
#include "cli/output.h"
#include "jobs/upkeep/reindex.h"

static int reindex_main(GStrv arguments, GError **error)
{
    g_auto(GStrv) words = command_parse(arguments, NULL, 0, 0, error);
    g_autoptr(json_t) report = words ? pipeline_reindex(error) : NULL;
    if (!report)
        return ERROR_INPUT;
    if (output_is_json())
        return (output_json(report), 0);
    output_warnings(json_object_get(report, "warnings"));
    if (json_object_get(report, "damaged_store"))
        output_text("The damaged database is now %s.\n", json_get_string(report, "damaged_store"));
    json_int_t runs = json_get_integer(report, "runs");
    output_text("Entered %" JSON_INTEGER_FORMAT " run%s in the database.\n", runs,
                runs == 1 ? "" : "s");
    return 0;
}

const Command cmd_reindex = {
    .name = "reindex",
    .rank = 108,
    .usage = "",
    .summary = "List every run on the disk again, after a damaged or lost database",
    .details = "A damaged database is moved aside first. Nothing is run, and no run is changed.\n"
               "It also adds runs that were copied here from another machine.\n",
    .main = reindex_main,
};
