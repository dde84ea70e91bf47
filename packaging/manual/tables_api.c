#include <string.h>

#include "packaging/manual/tables.h"
#include "web/api/routes.h"
#include "web/http/problem.h"
#include "web/mcp/tools.h"

/* Schemas that have tables of their own. */
#define ELSEWHERE "^(Metrics|Submission)$"

/* A longer list of words is left to OpenAPI. */
#define MOST_WORDS 16

void put_routes(GString *page)
{
    g_autoptr(json_t) api = json_loads(routes_openapi(), 0, NULL);
    const char *path, *method;
    json_t *methods, *operation;
    HEAD(page, "route", "does");
    json_object_foreach (json_object_get(api, "paths"), path, methods)
        json_object_foreach (methods, method, operation)
            if (json_get_string(operation, "summary"))
                ROW(page, WORDS("`%s %s`", keep(g_ascii_strup(method, -1)), path),
                    json_get_string(operation, "summary"));
}

void put_error_codes(GString *page)
{
    HEAD(page, "status", "`code`");
    for (Problem problem = 0; problem <= PROBLEM_UNAVAILABLE; problem++) {
        g_autoptr(GError) error = NULL;
        problem_set(&error, problem, "any");
        ROW(page, WORDS("%u", problem_form(error).status), CODE(problem_form(error).code));
    }
}

void put_tools(GString *page)
{
    g_autoptr(json_t) tools = tools_describe();
    HEAD(page, "tool", "what the assistant is told");
    FOR_EACH_ITEM (tool, tools)
        ROW(page, CODE(json_get_string(tool, "name")), json_get_string(tool, "description"));
}

static void put_type(GString *text, const json_t *schema)
{
    const char *link = json_get_string(schema, "$ref"), *between = "";
    const json_t *words = json_object_get(schema, "enum"), *type = json_object_get(schema, "type");
    const json_t *choices = json_object_get(schema, "oneOf") ?: json_object_get(schema, "anyOf");
    if (link) {
        const char *name = strrchr(link, '/') + 1;
        g_string_append_printf(text, "[%s](%s%s)", name, g_str_equal(name, "Metrics") ? "" : "#",
                               g_str_equal(name, "Metrics") ? "metrics.md"
                                                            : keep(g_ascii_strdown(name, -1)));
    } else if (json_object_get(schema, "items")) {
        put_type(g_string_append(text, "list of "), json_object_get(schema, "items"));
    } else if (choices || json_is_array(type) || (words && json_array_size(words) <= MOST_WORDS)) {
        FOR_EACH_ITEM (choice, choices ?: words ?: type) {
            g_string_append(text, between);
            between = words ? ", " : " or ";
            if (choices)
                put_type(text, choice);
            else
                g_string_append_printf(text, words ? "`%s`" : "%s",
                                       json_string_value(choice) ?: "null");
        }
    } else if (json_get_string(schema, "const")) {
        g_string_append(text, CODE(json_get_string(schema, "const")));
    } else {
        g_string_append(text, json_get_string(schema, "format") ?: json_string_value(type) ?: "any");
    }
}

static void put_fields(GString *page, const char *prefix, const json_t *object)
{
    const char *name;
    json_t *field;
    json_object_foreach (json_object_get(object, "properties"), name, field) {
        g_autoptr(GString) type = g_string_new("");
        put_type(type, field);
        ROW(page, WORDS("`%s%s`", prefix, name), type->str, json_get_string(field, "description"));
        const json_t *items = json_object_get(field, "items");
        put_fields(page, WORDS("%s%s%s.", prefix, name, items ? "[]" : ""), items ?: field);
    }
}

static void put_object(GString *page, const json_t *schema)
{
    if (json_get_string(schema, "description"))
        g_string_append_printf(page, "%s\n\n", json_get_string(schema, "description"));
    if (json_object_get(schema, "properties")) {
        HEAD(page, "field", "type", "meaning");
        put_fields(page, "", schema);
        g_string_append_c(page, '\n');
    }
    FOR_EACH_ITEM (choice, json_object_get(schema, "oneOf"))
        put_object(page, choice);
}

void put_json(GString *page)
{
    g_autoptr(json_t) api = json_loads(routes_openapi(), 0, NULL);
    const char *name;
    json_t *schema;
    json_object_foreach (json_object_get(json_object_get(api, "components"), "schemas"), name,
                         schema) {
        if (g_regex_match_simple(ELSEWHERE, name, 0, 0))
            continue;
        g_string_append_printf(page, "## %s\n\n", name);
        put_object(page, schema);
    }
}
