#include "cli/complete.h"

#include <stdio.h>
#include <string.h>

#include "base/config.h"
#include "base/paths.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/flags.h"
#include "market/data/names.h"
#include "market/data/samples.h"
#include "market/providers/cache.h"
#include "market/providers/provider.h"
#include "store/store.h"

#define NEWEST_RUNS 50

static void offer(const char *typed, const char *word, const char *description)
{
    g_autofree char *shown = text_excerpt(description ?: "", 80);
    /* A shell puts the word on the line as it is. */
    if (g_str_has_prefix(word, typed) && g_regex_match_simple("^[\\w./:@+,=-]+\\z", word, 0, 0))
        printf("%s\t%s\n", word, shown);
}

static void offer_all(const char *typed, const char *const *words)
{
    for (; *words; words++)
        offer(typed, *words, NULL);
}

static void offer_files(const char *typed G_GNUC_UNUSED)
{
    puts(":files");
}

static void offer_runs(const char *typed)
{
    /* Pressing Tab makes no store. */
    g_autofree char *store = path_in_home("rbi.db");
    g_autoptr(json_t) runs =
        g_file_test(store, G_FILE_TEST_EXISTS) ? store_list_runs(NEWEST_RUNS, NULL) : NULL;
    offer(typed, "last", "The newest run");
    FOR_EACH_ITEM (run, runs)
        offer(typed, json_get_string(run, "run") ?: "", json_get_string(run, "title"));
}

static void offer_data(const char *typed)
{
    g_auto(GStrv) added = names_list();
    g_auto(GStrv) fetched = cache_list();
    offer_all(typed, (const char *const *)added);
    offer_all(typed, (const char *const *)fetched);
    offer_all(typed, SAMPLES);
    offer_files(typed);
}

static const struct {
    const char *name;
    void (*offer)(const char *typed);
} PLACEHOLDERS[] = {
    {"FILE", offer_files}, {"DIR", offer_files}, {"FOLDER", offer_files},
    {"RUN", offer_runs},   {"SPEC", offer_data},
};

/* `form` is a word of a usage line, such as "[RUN]", "FILE|URL" or "drop|refuse". */
static void offer_form(const char *typed, const char *form)
{
    g_auto(GStrv) choices = g_strsplit_set(form, "|[].", -1);
    for (char **choice = choices; *choice; choice++) {
        if (g_ascii_islower(**choice))
            offer(typed, *choice, NULL);
        for (gsize i = 0; i < G_N_ELEMENTS(PLACEHOLDERS); i++)
            if (g_str_equal(*choice, PLACEHOLDERS[i].name))
                PLACEHOLDERS[i].offer(typed);
    }
}

static void offer_value(const char *typed, const GOptionEntry *flag)
{
    const Setting *setting = flag_setting(flag);
    bool hides_choices = setting && setting->choices && setting->form;
    g_autofree char *words = hides_choices ? setting_list_choices(setting, "|", "|") : NULL;
    offer_form(typed, words ?: flag->arg_description ?: "");
}

static const GOptionEntry *flag_with_value(const GArray *flags, const char *word)
{
    for (guint i = 0; word[0] == '-' && word[1] && i < flags->len; i++) {
        const GOptionEntry *flag = &g_array_index(flags, GOptionEntry, i);
        bool is_named = word[1] == '-' ? g_str_equal(word + 2, flag->long_name)
                                       : word[1] == flag->short_name && !word[2];
        if (is_named && flag->arg != G_OPTION_ARG_NONE)
            return flag;
    }
    return NULL;
}

static void offer_flags(const char *typed, const GArray *flags)
{
    for (guint i = 0; i < flags->len; i++) {
        const GOptionEntry *flag = &g_array_index(flags, GOptionEntry, i);
        g_autofree char *word = g_strconcat("--", flag->long_name, NULL);
        offer(typed, word, flag->description);
    }
}

/* Returns `words` without flags and their values, in an array that does not own them. */
static GPtrArray *without_flags(GStrv words, guint count, const GArray *flags)
{
    GPtrArray *rest = g_ptr_array_new();
    for (guint i = 0; i < count; i++) {
        const char *word = words[i] + strspn(words[i], "[");
        if (flag_with_value(flags, word))
            i++;
        else if (*word != '-')
            g_ptr_array_add(rest, words[i]);
    }
    return rest;
}

static bool fits(const char *form, const char *word)
{
    g_auto(GStrv) actions = g_strsplit(form, "|", -1);
    return !g_ascii_islower(*form) || g_strv_contains((const char *const *)actions, word);
}

/* `usage` is one of a command's, such as "add NAME FILE". Returns whether it has more to come. */
static bool offer_argument(const char *typed, const char *usage, const GPtrArray *given,
                           const GArray *flags)
{
    g_auto(GStrv) words = g_strsplit(usage, " ", -1);
    g_autoptr(GPtrArray) forms = without_flags(words, g_strv_length(words), flags);
    if (given->len >= forms->len || (given->len > 0 && !fits(forms->pdata[0], given->pdata[0])))
        return false;
    const char *form = forms->pdata[given->len];
    offer_form(typed, form);
    return !g_regex_match_simple("OPTION|FILTER|SOURCE", form, 0, 0);
}

static void offer_after_command(const Command *command, GStrv words, guint count)
{
    const char *typed = words[count];
    g_autoptr(GArray) flags = command_options(command);
    const GOptionEntry *flag = count > 0 ? flag_with_value(flags, words[count - 1]) : NULL;
    if (flag) {
        offer_value(typed, flag);
        return;
    }
    g_autoptr(GPtrArray) given = without_flags(words, count, flags);
    g_auto(GStrv) usages = g_strsplit(command->usage, " | ", -1);
    bool wants_argument = false;
    for (char **usage = usages; *typed != '-' && *usage; usage++)
        wants_argument |= offer_argument(typed, *usage, given, flags);
    if (!wants_argument)
        offer_flags(typed, flags);
}

static void offer_commands(const char *typed)
{
    for (const Command *const *command = commands_all(); *command; command++)
        offer(typed, (*command)->name, (*command)->summary);
    if (*typed == '-') {
        offer(typed, "--help", "List the commands");
        offer(typed, "--version", "Print the versions of rbi and its runtime");
    }
}

int complete_print(GStrv words)
{
    /* For RBI_HOME; a fault in it is for the command itself to report */
    config_load(provider_key_settings(), NULL);
    while (words[1] && (g_str_equal(words[0], "--json") || g_str_equal(words[0], "help")))
        words++;
    const Command *command = command_find(words[0]);
    if (!words[1])
        offer_commands(words[0]);
    else if (command)
        offer_after_command(command, words + 1, g_strv_length(words) - 2);
    return 0;
}
