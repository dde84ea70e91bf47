#include "cli/flags.h"

#include "cli/flag_value.h"

typedef struct {
    const Setting *table, *setting;
    Typed typed;
    const GOptionEntry *group;
} Flag;

/* Of every group that was asked for. */
static GSList *flags;

static char *describe(const Setting *setting, bool is_repeated)
{
    GString *help = g_string_new(setting->help);
    if (setting->choices && setting->form) {
        g_autofree char *list = setting_list_choices(setting, ", ", " or ");
        g_string_append_printf(help, ": %s", list);
    }
    g_string_append(help, is_repeated ? "; may be repeated" : "");
    if (setting->by_default)
        g_string_append_printf(help, " (%s)", setting->by_default);
    return g_string_free(help, FALSE);
}

static GOptionEntry entry_of(Flag *flag)
{
    const Setting *setting = flag->setting;
    bool is_repeated = setting->kind == SETTING_TEXTS || setting->kind == SETTING_PARAMS;
    GOptionEntry entry = {setting_flag(setting), .arg = G_OPTION_ARG_FILENAME, &flag->typed.text,
                          describe(setting, is_repeated), setting_form(setting)};
    if (is_repeated) {
        entry.arg = G_OPTION_ARG_FILENAME_ARRAY;
        entry.arg_data = (void *)&flag->typed.texts;
    } else if (setting->kind == SETTING_SWITCH) {
        entry.arg = G_OPTION_ARG_NONE;
        entry.arg_data = &flag->typed.is_on;
    }
    return entry;
}

const GOptionEntry *flags_of(const Setting *table)
{
    for (GSList *link = flags; link; link = link->next)
        if (((Flag *)link->data)->table == table)
            return ((Flag *)link->data)->group;
    gsize count = 0;
    while (table[count].name)
        count++;
    GOptionEntry *group = g_new0(GOptionEntry, count + 1), *next = group;
    for (const Setting *setting = table; setting->name; setting++) {
        Flag *flag = g_memdup2(&(Flag){table, setting, .group = group}, sizeof(Flag));
        flags = g_slist_append(flags, flag);
        if (setting->kind != SETTING_GROUP)
            *next++ = entry_of(flag);
    }
    return group;
}

const Setting *flag_setting(const GOptionEntry *entry)
{
    for (GSList *link = flags; link; link = link->next)
        if (entry->arg_data == (void *)&((Flag *)link->data)->typed.text)
            return ((Flag *)link->data)->setting;
    return NULL;
}

/* NULL if nothing was. */
static const Typed *typed_for(const Setting *setting)
{
    for (GSList *link = flags; link; link = link->next) {
        const Flag *flag = link->data;
        if (flag->setting == setting &&
            (flag->typed.is_on || flag->typed.text || flag->typed.texts))
            return &flag->typed;
    }
    return NULL;
}

const char *flag_text(const Setting *table, const char *name)
{
    const Typed *typed = typed_for(setting_find_in((const Setting *[]){table, NULL}, name));
    return typed ? typed->text : NULL;
}

json_t *flags_read(const Setting *table, GError **error)
{
    g_autoptr(json_t) values = json_object();
    for (const Setting *setting = table; setting->name; setting++) {
        const Typed *typed = typed_for(setting);
        if (typed &&
            json_object_set_new(values, setting->name, flag_value(setting, typed, error)) != 0)
            return NULL;
    }
    return g_steal_pointer(&values);
}

json_t *flags_data_options(void)
{
    json_t *options = json_object();
    for (GSList *link = flags; link; link = link->next) {
        const Flag *flag = link->data;
        if (flag->typed.text && (flag->table == BARS_SETTINGS || flag->table == CSV_SETTINGS))
            json_object_set_new(options, flag->setting->name, json_clean_string(flag->typed.text));
    }
    return options;
}

json_t *flags_request(GError **error)
{
    g_autoptr(json_t) settings = flags_read(SETTINGS, error);
    json_t *others = settings ? flags_read(REQUEST_SETTINGS, error) : NULL;
    if (!others)
        return NULL;
    json_t *request = json_pack("{s:O, s:{}, s:o}", "settings", settings, "params", "data_options",
                                flags_data_options());
    json_object_update_new(request, others);
    return request;
}
