#include "verify/policy/describe.h"

/* The allowlist in few words, for the prompt that asks a model for code. */
#include <string.h>

#include "verify/policy/policy.h"

static void describe_modules(GString *text)
{
    const char *separator = "Import only these, and only their computing functions: ";
    for (const Module *module = POLICY_MODULES; module->name; module++) {
        if (!module->summary)
            continue;
        g_string_append_printf(text, "%s%s", separator, module->name);
        if (*module->summary)
            g_string_append_printf(text, " (%s)", module->summary);
        separator = ", ";
    }
    g_string_append(text, ".\n");
}

/* A row lists its best-known names first. */
static void append_first_words(GString *text, const char *words, int count, const char *prefix)
{
    g_auto(GStrv) names = g_strsplit(words, " ", -1);
    for (int i = 0; i < count && names[i]; i++)
        g_string_append_printf(text, " %s%s", prefix, names[i]);
}

/* What a model is likely to reach for. */
static bool is_worth_naming(const Permission *row)
{
    return row->use == USE_REFUSED && row->rule != RULE_IMPORT && row->rule != RULE_UNKNOWN_NAME &&
           words_contain("builtins backtesting backtesting.lib pandas numpy", row->module);
}

static void describe_refusals(GString *text)
{
    g_string_append(text, "Refused, among others:");
    for (const Permission *row = POLICY_RESTRICTIONS; row->names; row++)
        if (is_worth_naming(row)) {
            bool is_builtin = g_str_equal(row->module, "builtins");
            g_autofree char *prefix =
                is_builtin ? g_strdup("") : g_strconcat(row->module, ".", NULL);
            append_first_words(text, row->names, is_builtin ? 3 : 1, prefix);
        }
    for (const Permission *row = POLICY_ATTRIBUTES; row->names; row++)
        if (row->use == USE_REFUSED)
            append_first_words(text, row->names, row->rule == RULE_DYNAMIC_CODE ? 2 : 1, ".");
    g_string_append(text, ".\n");
}

static void describe_dispatchers(GString *text)
{
    g_string_append(text, "Give");
    for (const Dispatcher *row = POLICY_DISPATCHERS; row->name; row++)
        if (policy_attribute(row->name))
            g_string_append_printf(text, " .%s()", row->name);
    g_string_append(text, " a lambda, a function, or a literal such as 'mean'.\n");
}

char *gate_describe_allowlist(void)
{
    GString *text = g_string_new("");
    describe_modules(text);
    describe_refusals(text);
    describe_dispatchers(text);
    g_string_append(text,
                    "No files, network, plotting, `import *` or async. No double-underscore "
                    "attributes, except super().__init__(). getattr and setattr need a literal "
                    "name. Use f-strings, not str.format. Never pass a module or a class on as a "
                    "value. Never assign to an attribute of a library, the broker or the bars; a "
                    "trade's sl and tp may be set.\n");
    return g_string_free(text, false);
}
