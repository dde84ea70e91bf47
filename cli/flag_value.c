#include "cli/flag_value.h"

#include <string.h>

#include "base/message.h"
#include "base/request_limits.h"
#include "base/setting_value.h"
#include "base/text.h"

#define MOST_REPEATS 100

/* Puts the flag and its value before the advice in `error`. `flag` is a mention, here and below. */
static json_t *blame(const char *flag, const char *text, GError **error)
{
    g_prefix_error(error, "%s is \"%s\"\n", flag, EXCERPT(text, 60));
    return NULL;
}

/* JSON's spellings, Python's too, and otherwise text. */
static json_t *parse_value(const char *text)
{
    g_autofree char *lower = g_ascii_strdown(text, -1);
    if (g_str_equal(lower, "true") || g_str_equal(lower, "false"))
        return json_boolean(lower[0] == 't');
    if (g_str_equal(text, "None"))
        return json_null();
    json_t *value = json_loads(text, JSON_DECODE_ANY, NULL);
    double number = 0;
    if (!value && text_to_number(text, "", -G_MAXDOUBLE, G_MAXDOUBLE, &number, NULL))
        return json_real(number);
    return value ?: json_string(text);
}

static bool add_param(json_t *params, const char *text, GError **error)
{
    g_auto(GStrv) halves = g_strsplit(text, "=", 2);
    return (g_strv_length(halves) == 2 && settings_is_name(g_strstrip(halves[0])) &&
            *g_strstrip(halves[1]) && strlen(halves[1]) <= LONGEST_PARAM &&
            json_object_set_new(params, halves[0], parse_value(halves[1])) == 0) ||
           error_set(error, ERROR_INPUT,
                     "write NAME=VALUE, as in --param period=20, with a name of up to %d "
                     "characters and a value of up to %d bytes",
                     LONGEST_IDENTIFIER, LONGEST_PARAM);
}

static bool add_text(json_t *list, const char *text, GError **error)
{
    return json_array_append_new(list, json_string(text)) == 0 ||
           error_set(error, ERROR_INPUT, "give the file a name in UTF-8");
}

static json_t *read_repeated(const Setting *setting, const char *flag, GStrv texts, GError **error)
{
    bool is_params = setting->kind == SETTING_PARAMS;
    guint most = is_params ? (guint)setting->most : MOST_REPEATS;
    if (g_strv_length(texts) > most)
        return error_null(error, ERROR_INPUT, "too many %s\ngive at most %u", flag, most);
    g_autoptr(json_t) all = is_params ? json_object() : json_array();
    for (; *texts; texts++)
        if (!(is_params ? add_param : add_text)(all, *texts, error))
            return blame(flag, *texts, error);
    return g_steal_pointer(&all);
}

static json_t *read_single(const Setting *setting, const char *flag, const char *text,
                           GError **error)
{
    double number = 0;
    gint64 count = 0;
    if (setting->kind == SETTING_PLAIN_NUMBER)
        return text_to_number(text, flag, setting->least, setting->most, &number, error)
                   ? json_real(number)
                   : NULL;
    if (setting->kind == SETTING_WHOLE_NUMBER)
        return text_to_count(text, flag, (gint64)setting->least, (gint64)setting->most, &count,
                             error)
                   ? json_integer(count)
                   : NULL;
    g_autoptr(json_t) given = json_string(text);
    if (setting->kind != SETTING_TEXT)
        return setting_read(setting, given, error) ?: blame(flag, text, error);
    if (given)
        return g_steal_pointer(&given);
    error_set(error, ERROR_INPUT, "it is not UTF-8, so correct it");
    return blame(flag, text, error);
}

json_t *flag_value(const Setting *setting, const Typed *typed, GError **error)
{
    g_autofree char *name = setting_flag(setting), *flag = g_strdup_printf(SETTING("%s"), name);
    if (typed->is_on)
        return json_true();
    return typed->texts ? read_repeated(setting, flag, typed->texts, error)
                        : read_single(setting, flag, typed->text, error);
}
