#include "cli/backtest_options.h"

#include <string.h>

#include "base/request_limits.h"
#include "base/text.h"
#include "cli/data_options.h"
#include "cli/setting_options.h"
#include "sandbox/limits.h"

#define MOST_DATA 100
#define NAME_SIZE "of up to " G_STRINGIFY(LONGEST_IDENTIFIER) " characters"
#define VALUE_SIZE "of up to " G_STRINGIFY(LONGEST_PARAM) " bytes"

static GStrv data, params;
static char *timeout, *strategy, *engine;

const GOptionEntry BACKTEST_OPTIONS[] = {
    {"data", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &data,
     "Bars to test on; may be repeated (sample:GOOG)", "SPEC"},
    {"param", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &params, "Set a class attribute; may be repeated",
     "NAME=VALUE"},
    {"strategy", 0, 0, G_OPTION_ARG_FILENAME, &strategy, "The class to test, if there are several",
     "NAME"},
    {"timeout", 0, 0, G_OPTION_ARG_FILENAME, &timeout, "Time limit for one backtest (300)",
     "SECONDS"},
    {"engine", 0, 0, G_OPTION_ARG_FILENAME, &engine, "native (the default), or reference", "NAME"},
    {NULL},
};

static bool bad_value(const char *flag, const char *value, const char *advice, GError **error)
{
    g_autofree char *shown = text_excerpt(value, 60);
    return error_set(error, ERROR_INPUT, "%s is \"%s\"\n%s", flag, shown, advice);
}

static bool add_timeout(json_t *request, GError **error)
{
    double seconds = 0;
    return !timeout ||
           (text_to_number(timeout, "--timeout", 0.1, LONGEST_TIME_LIMIT, &seconds, error) &&
            json_object_set_new(request, "timeout", json_real(seconds)) == 0);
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

static bool add_params(json_t *into, GError **error)
{
    if (params && g_strv_length(params) > MOST_PARAMS)
        return error_set(error, ERROR_INPUT, "too many --param\ngive at most %d", MOST_PARAMS);
    for (char **param = params; param && *param; param++) {
        g_auto(GStrv) halves = g_strsplit(*param, "=", 2);
        if (g_strv_length(halves) != 2 || !settings_is_name(g_strstrip(halves[0])) ||
            !*g_strstrip(halves[1]) || strlen(halves[1]) > LONGEST_PARAM ||
            json_object_set_new(into, halves[0], parse_value(halves[1])) != 0)
            return bad_value("--param", *param,
                             "write NAME=VALUE, as in --param period=20, with a name " NAME_SIZE
                             " and a value " VALUE_SIZE,
                             error);
    }
    return true;
}

static bool add_data(json_t *request, GError **error)
{
    if (!data)
        return true;
    if (g_strv_length(data) > MOST_DATA)
        return error_set(error, ERROR_INPUT, "too many --data\ngive at most %d", MOST_DATA);
    json_t *specs = json_array();
    json_object_set_new(request, "data", specs);
    for (char **spec = data; *spec; spec++)
        if (json_array_append_new(specs, json_string(*spec)) != 0)
            return bad_value("--data", *spec, "give the file a name in UTF-8", error);
    return true;
}

static bool add_names(json_t *request, GError **error)
{
    if (strategy && !settings_is_name(strategy))
        return bad_value("--strategy", strategy, "give the name of a class in the code, " NAME_SIZE,
                         error);
    if (engine && !g_str_equal(engine, "native") && !g_str_equal(engine, "reference"))
        return bad_value("--engine", engine, "give native or reference", error);
    json_object_update_new(request,
                           json_pack("{s:s*, s:s*}", "strategy", strategy, "engine", engine));
    return true;
}

json_t *backtest_options_to_json(GError **error)
{
    json_t *settings = setting_options_to_json(error);
    if (!settings)
        return NULL;
    g_autoptr(json_t) request = json_pack("{s:o, s:{}, s:o}", "settings", settings, "params",
                                          "data_options", data_options_to_json());
    bool ok = add_timeout(request, error) &&
              add_params(json_object_get(request, "params"), error) && add_data(request, error) &&
              add_names(request, error);
    return ok ? g_steal_pointer(&request) : NULL;
}
