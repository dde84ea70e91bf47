#include "cli/command.h"
#include "cli/output.h"
#include "jobs/upkeep/doctor.h"

static void print_check(const json_t *check)
{
    const char *status = json_get_string(check, "status");
    Style style = g_str_equal(status, "ok")        ? STYLE_GOOD
                  : g_str_equal(status, "warning") ? STYLE_WARNING
                                                   : STYLE_BAD;
    g_auto(GStrv) lines = g_strsplit(json_get_string(check, "message"), "\n", -1);
    for (int i = 0; lines[i]; i++) {
        output_styled(style, "%-8s", i ? "" : status);
        output_text("%-10s %s\n", i ? "" : json_get_string(check, "name"), lines[i]);
    }
}

static int doctor_main(GStrv arguments, GError **error)
{
    g_auto(GStrv) words = command_parse(arguments, NULL, 0, 0, error);
    if (!words)
        return ERROR_INPUT;
    g_autoptr(json_t) report = doctor_examine();
    if (!output_if_json(report))
        FOR_EACH_ITEM (check, json_object_get(report, "checks"))
            print_check(check);
    return json_get_flag(report, "ok") ? 0 : ERROR_UNAVAILABLE;
}

const Command cmd_doctor = {
    .name = "doctor",
    .rank = 120,
    .usage = "",
    .summary = "Try the sandbox, the gate, the runtime and the store, and name any fix",
    .details =
        "It uses no network. It exits 5 if a check fails; a missing model is only a warning.\n",
    .main = doctor_main,
};
