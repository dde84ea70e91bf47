#include "cli/command.h"
#include "cli/output.h"
#include "jobs/upkeep/doctor.h"
#include "jobs/upkeep/online.h"

static gboolean is_online;

static const GOptionEntry OPTIONS[] = {
    {"online", 0, 0, G_OPTION_ARG_NONE, &is_online, "Also ask each service that is set up", NULL},
    {NULL},
};

/* In the guide's words. */
static const char *label_of(const json_t *check)
{
    return json_says(check, "name", "gate")    ? "safety"
           : json_says(check, "name", "store") ? "database"
                                               : json_get_string(check, "name");
}

static void print_check(const json_t *check)
{
    const char *status = json_get_string(check, "status");
    Style style = g_str_equal(status, "ok")        ? STYLE_GOOD
                  : g_str_equal(status, "warning") ? STYLE_WARNING
                                                   : STYLE_BAD;
    g_auto(GStrv) lines = g_strsplit(json_get_string(check, "message"), "\n", -1);
    for (int i = 0; lines[i]; i++) {
        output_styled(style, "%-8s", i ? "" : status);
        output_text("%-10s %s\n", i ? "" : label_of(check), lines[i]);
    }
}

static int doctor_main(GStrv arguments, GError **error)
{
    g_auto(GStrv) words = command_parse(arguments, FLAGS(OPTIONS), 0, 0, error);
    if (!words)
        return ERROR_INPUT;
    g_autoptr(json_t) report = doctor_examine();
    if (is_online)
        online_examine(report);
    if (!output_if_json(report))
        FOR_EACH_ITEM (check, json_object_get(report, "checks"))
            print_check(check);
    return json_get_flag(report, "ok") ? 0 : ERROR_UNAVAILABLE;
}

const Command cmd_doctor = {
    .name = "doctor",
    .rank = 120,
    .usage = "[--online]",
    .summary = "Check that rbi works on this machine, and say how to fix what does not",
    .details = "It exits 5 if a check fails; a missing model is only a warning. With --online it\n"
               "asks the model for one word, and each price provider that has a key or a schedule\n"
               "for a few bars. It also tries Redis or the executor, and each chat webhook, to\n"
               "which it posts nothing.\n",
    .main = doctor_main,
};
