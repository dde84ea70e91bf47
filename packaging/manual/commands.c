/* Prints the COMMANDS section of the man page, from the commands' own tables. */
#include <stdio.h>
#include <string.h>

#include "cli/command.h"

/* --json and --help end every command's flags, and the page names them once. */
#define COMMON_FLAGS 2

static void put(const char *before, const char *text, const char *after)
{
    g_autoptr(GString) escaped = g_string_new(text);
    g_string_replace(escaped, "\\", "\\e", 0);
    g_string_replace(escaped, "-", "\\-", 0);
    g_string_replace(escaped, "'", "\\(aq", 0);
    printf("%s%s%s%s", before, *text == '.' ? "\\&" : "", escaped->str, after);
}

static void put_usages(const Command *command)
{
    g_auto(GStrv) usages = g_strsplit(*command->usage ? command->usage : " ", " | ", -1);
    for (char **usage = usages; *usage; usage++) {
        put(usage == usages ? "\\fBrbi " : ".br\n\\fBrbi ", command->name, "\\fR");
        put(*g_strstrip(*usage) ? " " : "", *usage, "\n");
    }
}

/* Indented lines are examples and tables, which keep their shape. */
static void put_details(const char *details)
{
    g_auto(GStrv) lines = g_strsplit(details, "\n", -1);
    bool is_fixed = false, is_apart = true;
    for (char **line = lines; *line; line++) {
        bool is_indented = **line == ' ';
        if (is_fixed && !is_indented)
            puts(".fi");
        if (**line && (is_apart || is_fixed != is_indented))
            puts(is_indented ? ".PP\n.nf" : ".PP");
        if (**line)
            put("", *line, "\n");
        is_fixed = is_indented;
        is_apart = !**line;
    }
    if (is_fixed)
        puts(".fi");
}

static void put_flags(const Command *command)
{
    g_autoptr(GArray) flags = command_options(command);
    for (guint i = 0; i + COMMON_FLAGS < flags->len; i++) {
        const GOptionEntry *flag = &g_array_index(flags, GOptionEntry, i);
        puts(".TP");
        if (flag->short_name)
            printf("\\fB\\-%c\\fR, ", flag->short_name);
        put("\\fB\\-\\-", flag->long_name, "\\fR");
        if (flag->arg_description)
            put(" \\fI", flag->arg_description, "\\fR");
        put("\n", flag->description, "\n");
    }
}

int main(void)
{
    for (const Command *const *command = commands_all(); *command; command++) {
        put(".SS ", (*command)->name, "\n");
        put_usages(*command);
        put(".PP\n", (*command)->summary, ".\n");
        put_details((*command)->details ?: "");
        put_flags(*command);
    }
    return fflush(stdout) != 0;
}
