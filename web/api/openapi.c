#include "web/api/openapi.h"

#include <string.h>

#include "results/metrics/table.h"
#include "web/api/field_schemas.h"
#include "web/api/inputs.h"
#include "web/api/schemas.h"
#include "web/wording.h"

/* Enough for any number in a table, and few enough that 0.1 is written so. */
#define DIGITS 15

extern const char web_api_openapi_frame_json[], web_api_schemas_txt[];

static json_t *one_of(json_t *words)
{
    return json_pack("{s:s, s:o}", "type", "string", "enum", words);
}

static json_t *choices_of(const char *name)
{
    json_t *words = json_array();
    for (const Choice *choice = setting_find(name)->choices; choice->word; choice++)
        json_array_append_new(words, json_string(choice->word));
    return one_of(words);
}

static json_t *metrics_schema(void)
{
    json_t *schema =
        json_pack("{s:s, s:[s, s]}", "type", "object", "required", "return_pct", "trades");
    for (const Metric *metric = METRICS; metric->name; metric++)
        schema_add_member(
            schema, metric->name,
            json_pack("{s:[s, s], s:s}", "type", "number", "null", "description", metric->help),
            false);
    return schema;
}

static json_t *quotas_schema(void)
{
    json_t *schema = schema_of("object", NULL);
    g_autoptr(json_t) use = schema_of("object", NULL);
    schema_add_member(use, "limit", schema_of("integer", NULL), true);
    schema_add_member(use, "used", schema_of("integer", NULL), true);
    for (Quota quota = 0; quota < QUOTA_COUNT; quota++)
        schema_add_member(schema, QUOTAS[quota].name, json_incref(use), true);
    return schema;
}

static json_t *read_types(const Route *routes)
{
    json_t *types =
        json_pack("{s:{s:s, s:s}, s:{s:s, s:s}, s:{s:s, s:s}}", "time", "type", "string", "format",
                  "date-time", "sha256", "type", "string", "pattern", SHA256_PATTERN, "binary",
                  "type", "string", "contentMediaType", "application/octet-stream");
    json_object_set_new(types, "status", choices_of("status"));
    json_object_set_new(types, "grade", choices_of("verdict"));
    json_object_set_new(types, "error_code", one_of(problem_list_codes()));
    json_object_set_new(types, "action", one_of(wording_list_actions()));
    json_object_set_new(types, "quotas", quotas_schema());
    json_object_set_new(types, "Metrics", metrics_schema());
    for (const Route *route = routes; route->method; route++)
        if (route->traits & TAKES_FORM)
            json_object_set_new(types, "Submission", fields_schema(route->fields));
    schemas_read(web_api_schemas_txt, types);
    return types;
}

static void add_reference(json_t *parameters, const char *name)
{
    json_array_append_new(parameters,
                          json_pack("{s:s+}", "$ref", "#/components/parameters/", name));
}

/* NULL if it has none, here and below. */
static json_t *describe_parameters(const Route *route)
{
    g_autoptr(json_t) parameters = json_array();
    const char *brace = strchr(route->pattern, '{');
    if (brace) {
        g_autofree char *name = g_strndup(brace + 1, strcspn(brace + 1, "}"));
        *name = g_ascii_toupper(*name);
        add_reference(parameters, name);
    }
    if (route->traits & KEYED)
        add_reference(parameters, "IdempotencyKey");
    if (g_strcmp0(route->answer.types, TYPE_EVENTS) == 0)
        add_reference(parameters, "LastEventId");
    if (!g_str_equal(route->method, "POST"))
        fields_add_parameters(route->fields, parameters);
    return json_array_size(parameters) > 0 ? g_steal_pointer(&parameters) : NULL;
}

static json_t *describe_body(const Route *route, const json_t *types)
{
    if (route->traits & TAKES_FILE)
        return json_pack("{s:b, s:{s:{}, s:{}}}", "required", true, "content", "text/csv",
                         "application/octet-stream");
    if (route->traits & TAKES_FORM)
        return json_pack("{s:b, s:{s:{s:o}, s:{s:o}}}", "required", true, "content", TYPE_JSON,
                         "schema", schema_of("Submission", types), "multipart/form-data", "schema",
                         schema_of("form", types));
    if (!g_str_equal(route->method, "POST") || !route->fields[0])
        return NULL;
    json_t *schema = fields_schema(route->fields);
    return json_pack("{s:b, s:{s:{s:o}}}", "required", json_object_get(schema, "required") != NULL,
                     "content", TYPE_JSON, "schema", schema);
}

static json_t *describe_answers(const Answer *answer, const json_t *types)
{
    json_t *content = answer->schema || answer->types ? json_object() : NULL;
    g_auto(GStrv) media = g_strsplit(answer->types ?: TYPE_JSON, " ", -1);
    for (char **type = media; content && *type; type++)
        json_object_set_new(content, *type,
                            json_pack("{s:o*}", "schema",
                                      answer->schema ? schema_of(answer->schema, types) : NULL));
    g_autofree char *status = g_strdup_printf("%u", answer->status);
    return json_pack("{s:{s:s, s:o*}, s:{s:s}}", status, "description", answer->about, "content",
                     content, "default", "$ref", "#/components/responses/Error");
}

static json_t *describe_security(Trait traits)
{
    if (traits & (TAKES_LINK | OF_SESSION))
        return json_pack("[{s:[]}]", traits & OF_SESSION ? "session" : "token");
    return traits & OPEN ? json_array() : NULL;
}

static void add_route(json_t *paths, const Route *route, const json_t *types)
{
    g_autofree char *method = g_ascii_strdown(route->method, -1);
    json_t *item = json_pack(
        "{s:{s:{s:s, s:s, s:s*, s:o*, s:o*, s:o, s:o*}}}", route->pattern, method, "operationId",
        route->id, "summary", route->summary, "description", route->about, "parameters",
        describe_parameters(route), "requestBody", describe_body(route, types), "responses",
        describe_answers(&route->answer, types), "security", describe_security(route->traits));
    json_object_update_recursive(paths, item);
    json_decref(item);
}

char *openapi_text(const Route *routes)
{
    g_autoptr(json_t) document = json_loads(web_api_openapi_frame_json, 0, NULL),
                      types = read_types(routes);
    for (const Route *route = routes; route->method; route++)
        if (route->id)
            add_route(json_object_get(document, "paths"), route, types);
    json_t *components = json_object_get(json_object_get(document, "components"), "schemas");
    FOR_EACH_MEMBER (name, schema, types)
        if (g_ascii_isupper(*name))
            json_object_set(components, name, schema);
    g_autofree char *text = json_dumps(document, JSON_INDENT(2) | JSON_REAL_PRECISION(DIGITS));
    return g_strconcat(text, "\n", NULL);
}
