#include "web/api/inputs.h"

#include "base/address.h"
#include "base/message.h"
#include "base/request_limits.h"
#include "base/setting_value.h"
#include "base/text.h"
#include "results/sweep/grid.h"
#include "sandbox/limits.h"
#include "web/http/body.h"

#define REQUIRED .is_required = true

// clang-format off
const Setting SOURCE_FIELDS[] = {
    {"text", TEXT_UP_TO(JSON_LIMIT), .help = "A strategy in words"},
    {"youtube", TEXT_UP_TO(2000), .help = "A link to a video with captions"},
    {"url", TEXT_UP_TO(2000), .help = "A link to a web article, a PDF or text, at a public address"},
    {"pdf_url", TEXT_UP_TO(2000), .help = "An http or https link to a public address, or arXiv:ID"},
    {"code", TEXT_UP_TO(JSON_LIMIT), .help = "A backtesting.py script. No model is needed"},
    {"parent", TEXT_UP_TO(40), .help = "With a script: a run to link it to. A revision takes over its settings too"},
    {NULL},
};
const Setting PAGE_FIELDS[] = {
    {"limit", WHOLE_NUMBER(1, 200), .by_default = G_STRINGIFY(DEFAULT_PAGE),
     .help = "The most to return"},
    {"cursor", TEXT_UP_TO(200), .help = "The `next` of the page before, with the same query"},
    {NULL},
};
const Setting REVISION_FIELDS[] = {
    {"text", TEXT_UP_TO(4000), .help = "The change, in words, for the model to make"},
    {"code", TEXT_UP_TO(JSON_LIMIT), .help = "Or the code, as you have edited it"},
    {NULL},
};
const Setting UNSET_FIELDS[] = {
    {"unset", SETTING_TEXTS, 1, 40,
     .help = "Settings and data options not to take over, such as `margin` or `from`"},
    {NULL},
};
const Setting DECISION_FIELDS[] = {
    {"code_sha256", SETTING_TEXT, 0, 200, REQUIRED, .pattern = SHA256_PATTERN,
     .help = "The hash of the code that you reviewed"},
    {NULL},
};
const Setting SWEEP_FIELDS[] = {
    {"params", SETTING_TEXTS, 1, LONGEST_PARAM, REQUIRED,
     .help = "Each is NAME=A:B:STEP or NAME=a,b,c",
     .more = "Up to " G_STRINGIFY(SWEEP_MOST_POINTS) " combinations."},
    {"data", SETTING_TEXTS, 1, 100, .by_default = "those of the latest result",
     .help = "The one set of bars to sweep on"},
    {"data_options", SETTING_GROUP, .members = BARS_SETTINGS, .help = "As the flags of `rbi data`"},
    {NULL},
};
const Setting CONFIRM_FIELDS[] = {
    {"confirm", TEXT_UP_TO(LONGEST_ACCOUNT), REQUIRED, .help = "The account's name"},
    {NULL},
};
const Setting STREAM_FIELDS[] = {
    {"after", TEXT_UP_TO(20), .help = "As Last-Event-ID, for a new EventSource"},
    {NULL},
};
const Setting RESULT_FIELDS[] = {
    {"result", WHOLE_NUMBER(1, LAST_RESULT), .by_default = "the latest",
     .help = "The result's number"},
    {NULL},
};
const Setting REPORT_FIELDS[] = {
    {"schedule", TEXT_UP_TO(40), .by_default = "the result's own",
     .help = "The schedule whose forward test the page opens on"},
    {NULL},
};
const Setting EQUITY_FIELDS[] = {
    {"points", WHOLE_NUMBER(10, 10000), .by_default = "1000", .help = "The most to return"},
    {NULL},
};
const Setting EXPORT_FIELDS[] = {
    {"format", TEXT_UP_TO(20), CHOICES(WORD("trades"), WORD("equity"), WORD("weights"), WORD("script")), REQUIRED,
     .help = "What to export"},
    {NULL},
};
// clang-format on

static bool check_params(json_t *params, GError **error)
{
    FOR_EACH_MEMBER (name, value, params) {
        if (!settings_is_name(name) ||
            json_dumpb(value, NULL, 0, JSON_COMPACT | JSON_ENCODE_ANY) > LONGEST_PARAM)
            return error_set(error, ERROR_INPUT,
                             "the parameter \"%s\" is not valid\n"
                             "give the name of a class attribute, and a value of up to %d bytes",
                             EXCERPT(name, 60), LONGEST_PARAM);
    }
    return true;
}

static bool check_unset(const json_t *names, GError **error)
{
    FOR_EACH_ITEM (name, names)
        if (!setting_find(json_string_value(name)))
            return error_set(error, ERROR_INPUT,
                             "there is no setting \"%s\" to unset\ngive the name of its field",
                             EXCERPT(json_string_value(name), 40));
    return true;
}

/* At a terminal the flag may raise the limit. A client may only lower it. */
static bool check_timeout(const json_t *input, GError **error)
{
    Limits limits;
    if (!limits_from_settings(&limits, 0, error))
        return false;
    return json_number_value(json_object_get(input, "timeout")) <= limits.of[LIMIT_TIME] ||
           error_set(error, ERROR_INPUT,
                     SETTING("timeout") " is above this server's limit\ngive up to %g",
                     limits.of[LIMIT_TIME]);
}

bool inputs_is_plainly_private(const char *link)
{
    g_autofree char *host = NULL;
    struct sockaddr_storage address;
    return g_uri_split_network(link, G_URI_FLAGS_PARSE_RELAXED, NULL, &host, NULL, NULL) &&
           address_parse(host, &address) && !address_is_allowed((struct sockaddr *)&address);
}

json_t *inputs_to_request(json_t *input, GError **error)
{
    if (!check_params(json_object_get(input, "params"), error) || !check_timeout(input, error) ||
        !check_unset(json_object_get(input, "unset"), error))
        return NULL;
    json_t *request = json_pack("{s:o}", "settings", fields_read(SETTINGS, input));
    json_object_update_new(request, fields_read(REQUEST_SETTINGS, input));
    json_object_update_new(request, fields_read(UNSET_FIELDS, input));
    return request;
}
