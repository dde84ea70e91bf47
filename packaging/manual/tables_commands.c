#include "base/settings.h"
#include "cli/command.h"
#include "packaging/manual/tables.h"

/* --json and --help end every command's flags, and the page names them once. */
#define COMMON_FLAGS 2

/* Those that many commands take, and that have a table of their own. */
static const Setting *const SHARED[] = {REQUEST_SETTINGS, SETTINGS, BARS_SETTINGS, CSV_SETTINGS,
                                        NULL};

static void put_flags(GString *page, const Setting *const *tables)
{
    HEAD(page, "flag", "meaning", "default");
    for (; *tables; tables++) {
        for (const Setting *row = *tables; row->name; row++) {
            if (row->kind == SETTING_GROUP || (*tables == SETTINGS && row->is_of_data))
                continue;
            g_autofree char *form = setting_form(row), *flag = setting_flag(row);
            ROW(page, WORDS("`--%s%s%s`", flag, form ? " " : "", form ?: ""),
                WORDS("%s.%s%s", row->help, row->more ? " " : "", row->more ?: ""),
                row->by_default);
        }
    }
}

void put_backtest_flags(GString *page)
{
    put_flags(page, (const Setting *[]){REQUEST_SETTINGS, SETTINGS, NULL});
}

void put_cost_flags(GString *page)
{
    put_flags(page, (const Setting *[]){SETTINGS_OF_DATA, NULL});
}

void put_data_flags(GString *page)
{
    put_flags(page, (const Setting *[]){BARS_SETTINGS, CSV_SETTINGS, NULL});
}

static bool is_shared(const GOptionEntry *flag)
{
    const Setting *row = setting_find(flag->long_name);
    return row && row == setting_find_in(SHARED, row->name) &&
           g_str_has_prefix(flag->description, row->help);
}

static guint count_shared(void)
{
    guint count = 0;
    for (const Setting *const *table = SHARED; *table; table++)
        for (const Setting *row = *table; row->name; row++)
            count += row->kind != SETTING_GROUP;
    return count;
}

static void put_options(GString *page, const Command *command)
{
    g_autoptr(GArray) flags = command_options(command);
    g_autoptr(GString) own = g_string_new(""), names = g_string_new("");
    guint shared = 0;
    for (guint i = 0; i + COMMON_FLAGS < flags->len; i++) {
        const GOptionEntry *flag = &g_array_index(flags, GOptionEntry, i);
        const char *form = flag->arg_description;
        if (is_shared(flag))
            g_string_append_printf(names, "%s`--%s`", shared++ ? ", " : "", flag->long_name);
        else
            ROW(own, WORDS("`--%s%s%s`", flag->long_name, form ? " " : "", form ?: ""),
                flag->description);
    }
    if (own->len) {
        g_string_append_c(page, '\n');
        HEAD(page, "flag", "meaning");
        g_string_append(page, own->str);
    }
    if (shared == count_shared())
        g_string_append(page, "\nIt takes all the [shared flags](#shared-flags).\n");
    else if (shared)
        g_string_append_printf(page, "\nIt takes these [shared flags](#shared-flags): %s.\n",
                               names->str);
}

/* Indented lines are examples, which become blocks of code. */
static void put_details(GString *page, const char *details)
{
    g_auto(GStrv) lines = g_strsplit(details, "\n", -1);
    bool is_fixed = false, is_apart = true;
    for (char **line = lines; *line; line++) {
        bool is_indented = **line == ' ';
        if (**line)
            g_string_append_printf(page, "%s%s%s\n",
                                   is_apart || is_fixed != is_indented ? "\n" : "",
                                   is_indented ? "  " : "", *line);
        is_fixed = is_indented;
        is_apart = !**line;
    }
}

void put_commands(GString *page)
{
    HEAD(page, "command", "does");
    for (const Command *const *each = commands_all(); *each; each++)
        ROW(page, WORDS("[`%s`](#%s)", (*each)->name, (*each)->name), (*each)->summary);
    for (const Command *const *each = commands_all(); *each; each++) {
        const Command *command = *each;
        g_string_append_printf(page, "\n### %s\n\n%s.\n\n", command->name, command->summary);
        g_auto(GStrv) usages = g_strsplit(command->usage, " | ", -1);
        if (!*usages)
            g_string_append_printf(page, "    rbi %s\n", command->name);
        for (char **usage = usages; *usage; usage++)
            g_string_append_printf(page, "    rbi %s %s\n", command->name, *usage);
        put_details(page, command->details ?: "");
        put_options(page, command);
    }
}
