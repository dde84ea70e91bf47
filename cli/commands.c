#include "cli/command.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "cli/output.h"

#define COMMAND(name) extern const Command cmd_##name;
#include "commands.inc"
#undef COMMAND

#define COMMAND(name) &cmd_##name,
static const Command *commands[] = {
#include "commands.inc"
    NULL,
};

/* While this is set, command_parse() adds its flags to it, and parses nothing. */
static GArray *collected;

const Command *command_find(const char *name)
{
    for (const Command **command = commands; *command; command++)
        if (g_str_equal((*command)->name, name))
            return *command;
    return NULL;
}

GArray *command_options(const Command *command)
{
    g_auto(GStrv) arguments = g_strsplit(command->name, " ", 1);
    g_autoptr(GError) error = NULL;
    collected = g_array_new(FALSE, FALSE, sizeof(GOptionEntry));
    command->main(arguments, &error);
    return g_steal_pointer(&collected);
}

static void add_group(GOptionContext *context, const GOptionEntry *group)
{
    g_option_context_add_main_entries(context, group, NULL);
    for (; collected && group->long_name; group++)
        if (*group->long_name && !(group->flags & G_OPTION_FLAG_HIDDEN))
            g_array_append_vals(collected, group, 1);
}

static void print_help(const char *text)
{
    if (output_is_json()) {
        g_autoptr(json_t) document = json_pack("{s:s}", "help", text);
        output_json(document);
    } else {
        fputs(text, stdout);
    }
}

static int by_rank(const void *a, const void *b)
{
    return (*(const Command *const *)a)->rank - (*(const Command *const *)b)->rank;
}

const Command *const *commands_all(void)
{
    qsort(commands, G_N_ELEMENTS(commands) - 1, sizeof(gpointer), by_rank);
    return commands;
}

void commands_print_help(void)
{
    g_autoptr(GString) help = g_string_new(
        "rbi turns a paper, a video or a few sentences into a backtest. It checks the\n"
        "code without running it, asks for approval, and runs it in a sandbox.\n\n"
        "Usage: rbi COMMAND [OPTION...]\n\n");
    for (const Command *const *command = commands_all(); *command; command++)
        g_string_append_printf(help, "  %-9s %s\n", (*command)->name, (*command)->summary);
    g_string_append(help,
                    "\nStart with:\n"
                    "  rbi init\n"
                    "  rbi run --pdf paper.pdf\n"
                    "  rbi run --code strategy.py --data prices.csv\n\n"
                    "Every command takes --help and --json. rbi --version gives the version.\n"
                    "Exit status: 0 done, 1 the strategy failed, 2 bad input, 3 rejected,\n"
                    "4 awaiting approval, 5 a service or the sandbox is unavailable.\n");
    print_help(help->str);
}

static void print_command_help(const Command *command, GOptionContext *context)
{
    /* GLib's text starts with a usage line of its own, and a title. */
    g_autofree char *generated = g_option_context_get_help(context, TRUE, NULL);
    g_autofree char *help =
        g_strdup_printf("Usage: rbi %s %s\n\n%s.\n\nOptions%s\n%s%s", command->name, command->usage,
                        command->summary, g_strchomp(strstr(generated, ":\n  -")),
                        command->details ? "\n" : "", command->details ? command->details : "");
    print_help(help);
}

static GStrv bad_usage(const Command *command, const char *cause, GError **error)
{
    return error_null(error, ERROR_INPUT, "%s\nusage: rbi %s %s (see rbi %s --help)",
                      EXCERPT(cause, 200), command->name, command->usage, command->name);
}

GStrv command_parse(GStrv arguments, const GOptionEntry *const *groups, guint fewest, guint most,
                    GError **error)
{
    const Command *command = command_find(arguments[0]);
    gboolean json = FALSE, help = FALSE;
    g_auto(GStrv) words = NULL;
    const GOptionEntry common[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print one JSON document", NULL},
        {"help", 'h', 0, G_OPTION_ARG_NONE, &help, "Print this help", NULL},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &words, NULL, NULL},
        {NULL},
    };
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, FALSE);
    for (; groups && *groups; groups++)
        add_group(context, *groups);
    add_group(context, common);
    if (collected)
        return NULL;

    g_auto(GStrv) copy = g_strdupv(arguments);
    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse_strv(context, &copy, &cause))
        return bad_usage(command, cause->message, error);
    if (help) {
        print_command_help(command, context);
        g_clear_pointer(&context, g_option_context_free);
        g_clear_pointer(&copy, g_strfreev);
        g_clear_pointer(&words, g_strfreev);
        exit(0);
    }

    guint count = words ? g_strv_length(words) : 0;
    if (count < fewest)
        return bad_usage(command, "an argument is missing", error);
    if (words && count > most) {
        g_autofree char *extra = g_strdup_printf("unexpected argument \"%s\"", words[most]);
        return bad_usage(command, extra, error);
    }
    return words ? g_steal_pointer(&words) : g_new0(char *, 1);
}
