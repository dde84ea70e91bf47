#include "web/api/inputs.h"

#include "base/address.h"
#include "base/request_limits.h"
#include "base/settings.h"
#include "base/text.h"
#include "sandbox/limits.h"
#include "web/http/body.h"

// clang-format off
#define RANGE(name, type, ...) {name, __VA_ARGS__, type, false}
#define NEEDED(name, type, least, most) {name, least, most, type, true}
#define TEXT(name, most) RANGE(name, FIELD_TEXT, 1, most)
#define FLAG(name) RANGE(name, FIELD_FLAG, 0, 0)
#define END {NULL}
// clang-format on

const Field SOURCE_FIELDS[] = {
    TEXT("text", JSON_LIMIT),
    TEXT("youtube", 2000),
    TEXT("pdf_url", 2000),
    TEXT("code", JSON_LIMIT),
    TEXT("language", 100),
    TEXT("parent", 40),
    END,
};

const Field TEST_FIELDS[] = {
    RANGE("data", FIELD_TEXTS, 1, 100),
    RANGE("data_options", FIELD_OBJECT, 0, 4),
    RANGE("params", FIELD_OBJECT, 0, MOST_PARAMS),
    TEXT("strategy", 200),
    RANGE("timeout", FIELD_NUMBER, 0.1, LONGEST_TIME_LIMIT),
    TEXT("engine", 20),
    END,
};

Field SETTING_FIELDS[SETTING_COUNT + 1], DATA_SETTING_FIELDS[SETTING_COUNT + 1];

__attribute__((constructor)) static void list_settings(void)
{
    Field *of_all = SETTING_FIELDS, *of_data = DATA_SETTING_FIELDS;
    for (const Setting *setting = SETTINGS; setting->name; setting++) {
        Field field = {setting->name, .type = FIELD_SETTING};
        *of_all++ = field;
        if (setting->is_of_data)
            *of_data++ = field;
    }
}

const Field POLICY_FIELDS[] = {
    FLAG("approve"),
    RANGE("repairs", FIELD_INTEGER, 0, MOST_REPAIRS),
    END,
};

const Field BARS_FIELDS[] = {
    TEXT("from", 200), TEXT("to", 200), TEXT("prices", 200), TEXT("bad-bars", 200), END,
};

const Field CSV_FIELDS[] = {
    TEXT("duplicates", 200), TEXT("date-order", 200), TEXT("decimal", 200),  TEXT("timezone", 200),
    TEXT("columns", 200),    TEXT("symbol", 200),     TEXT("encoding", 200), END,
};

const Field FILTER_FIELDS[] = {
    TEXT("sort", 40),  TEXT("status", 40), TEXT("verdict", 40),
    TEXT("data", 200), TEXT("text", 200),  END,
};

const Field SCHEDULE_FIELDS[] = {
    TEXT("data", 100),     RANGE("data_options", FIELD_OBJECT, 0, 4),
    TEXT("every", 20),     TEXT("stale_after", 20),
    TEXT("webhook", 2000), END,
};

const Field PAGE_FIELDS[] = {RANGE("limit", FIELD_INTEGER, 1, 200), TEXT("cursor", 200), END};
const Field REVISION_FIELDS[] = {NEEDED("text", FIELD_TEXT, 1, 4000), END};
const Field DECISION_FIELDS[] = {NEEDED("code_sha256", FIELD_TEXT, 0, 200), END};
const Field SWEEP_FIELDS[] = {NEEDED("params", FIELD_TEXTS, 1, LONGEST_PARAM), END};
const Field CONFIRM_FIELDS[] = {NEEDED("confirm", FIELD_TEXT, 1, LONGEST_ACCOUNT), END};
const Field STREAM_FIELDS[] = {TEXT("after", 20), END};
const Field RESULT_FIELDS[] = {RANGE("result", FIELD_INTEGER, 1, 1e9), END};
const Field EQUITY_FIELDS[] = {RANGE("points", FIELD_INTEGER, 10, 10000), END};
const Field EXPORT_FIELDS[] = {NEEDED("format", FIELD_TEXT, 1, 20), END};

static bool check_params(json_t *params, GError **error)
{
    const char *name;
    json_t *value;
    json_object_foreach (params, name, value) {
        g_autofree char *shown = text_excerpt(name, 60);
        if (!settings_is_name(name) ||
            json_dumpb(value, NULL, 0, JSON_COMPACT | JSON_ENCODE_ANY) > LONGEST_PARAM)
            return error_set(error, ERROR_INPUT,
                             "the parameter \"%s\" is not valid\n"
                             "give the name of a class attribute, and a value of up to %d bytes",
                             shown, LONGEST_PARAM);
    }
    return true;
}

static bool check_names(const json_t *input, GError **error)
{
    const char *strategy = json_get_string(input, "strategy");
    const char *engine = json_get_string(input, "engine");
    if (strategy && !settings_is_name(strategy))
        return error_set(error, ERROR_INPUT,
                         "\"strategy\" is not valid\ngive the name of a class in the code");
    return !engine || g_str_equal(engine, "native") || g_str_equal(engine, "reference") ||
           error_set(error, ERROR_INPUT, "\"engine\" is not valid\ngive native or reference");
}

/* At a terminal the flag may raise the limit. A client may only lower it. */
static bool check_timeout(const json_t *input, GError **error)
{
    Limits limits;
    if (!limits_from_settings(&limits, 0, error))
        return false;
    return json_number_value(json_object_get(input, "timeout")) <= limits.of[LIMIT_TIME] ||
           error_set(error, ERROR_INPUT, "\"timeout\" is above this server's limit\ngive up to %g",
                     limits.of[LIMIT_TIME]);
}

/* Numbers become reals, as those of the command line are. */
static void copy_keys(json_t *to, const json_t *from, const char *const *keys)
{
    for (; *keys; keys++) {
        json_t *value = json_object_get(from, *keys);
        if (json_is_number(value))
            json_object_set_new(to, *keys, json_real(json_number_value(value)));
        else if (value)
            json_object_set(to, *keys, value);
    }
}

bool inputs_is_plainly_private(const char *link)
{
    g_autofree char *host = NULL;
    struct sockaddr_storage address;
    return g_uri_split_network(link, G_URI_FLAGS_PARSE_RELAXED, NULL, &host, NULL, NULL) &&
           address_parse(host, &address) && !address_is_allowed((struct sockaddr *)&address);
}

bool inputs_check_data_options(const json_t *input, GError **error)
{
    return fields_check((const Field *const[]){BARS_FIELDS, NULL},
                        json_object_get(input, "data_options"), error);
}

json_t *inputs_to_settings(const json_t *input)
{
    json_t *settings = json_object();
    for (const Setting *setting = SETTINGS; setting->name; setting++) {
        const json_t *given = json_object_get(input, setting->name);
        if (given)
            json_object_set_new(settings, setting->name, setting_read(setting, given, NULL));
    }
    return settings;
}

json_t *inputs_to_request(json_t *input, GError **error)
{
    static const char *const OTHERS[] = {"data",    "data_options", "params", "strategy",
                                         "timeout", "engine",       NULL};
    if (!inputs_check_data_options(input, error) ||
        !check_params(json_object_get(input, "params"), error) || !check_names(input, error) ||
        !check_timeout(input, error))
        return NULL;
    json_t *request = json_pack("{s:o}", "settings", inputs_to_settings(input));
    copy_keys(request, input, OTHERS);
    return request;
}
