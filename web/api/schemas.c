#include "web/api/schemas.h"

#include <string.h>

#define INDENT 4

/* Returns the member of `object`, which starts as `empty`. Takes that. */
static json_t *get_or_start(json_t *object, const char *key, json_t *empty)
{
    g_autoptr(json_t) owned = empty;
    if (!json_object_get(object, key))
        json_object_set(object, key, empty);
    return json_object_get(object, key);
}

void schema_add_member(json_t *object, const char *name, json_t *schema, bool is_required)
{
    if (is_required)
        json_array_append_new(get_or_start(object, "required", json_array()), json_string(name));
    json_object_set_new(get_or_start(object, "properties", json_object()), name, schema);
}

static json_t *read_name(const char *name, const json_t *types)
{
    static const char *const JSONS[] = {"string", "integer", "number", "boolean",
                                        "object", "array",   "null",   NULL};
    if (*name == '"')
        return json_pack("{s:s, s:[s%]}", "type", "string", "enum", name + 1, strlen(name) - 2);
    if (g_strv_contains(JSONS, name))
        return json_pack("{s:s}", "type", name);
    if (g_str_equal(name, "any") || g_str_equal(name, "never"))
        return *name == 'a' ? json_object() : json_false();
    if (!json_object_get(types, name))
        g_error("the API's schemas have no type \"%s\"", name);
    return g_ascii_isupper(*name) ? json_pack("{s:s+}", "$ref", "#/components/schemas/", name)
                                  : json_deep_copy(json_object_get(types, name));
}

static json_t *read_alternative(char *text, const json_t *types)
{
    if (!g_str_has_suffix(text, "[]"))
        return read_name(text, types);
    text[strlen(text) - 2] = '\0';
    return json_pack("{s:s, s:o}", "type", "array", "items", read_name(text, types));
}

/* Takes both. */
static json_t *either(json_t *first, json_t *second)
{
    g_autoptr(json_t) owned = second;
    const char *type = json_get_string(first, "type");
    json_t *words = json_object_get(first, "enum");
    if (type && json_says(second, "type", "null")) {
        json_array_append_new(words, json_null());
        json_object_set_new(first, "type", json_pack("[s, s]", type, "null"));
    } else if (json_array_extend(words, json_object_get(second, "enum")) != 0 &&
               json_array_append(json_object_get(first, "oneOf"), second) != 0) {
        return json_pack("{s:[o, O]}", "oneOf", first, second);
    }
    return first;
}

json_t *schema_of(const char *type, const json_t *types)
{
    g_auto(GStrv) alternatives = g_strsplit(type, " | ", -1);
    json_t *schema = read_alternative(alternatives[0], types);
    for (char **next = alternatives + 1; *next; next++)
        schema = either(schema, read_alternative(*next, types));
    return schema;
}

static void add_all_of(json_t *object, json_t *other)
{
    g_autoptr(json_t) owned = other;
    json_array_extend(get_or_start(object, "required", json_array()),
                      json_object_get(other, "required"));
    json_object_update(get_or_start(object, "properties", json_object()),
                       json_object_get(other, "properties"));
}

/* `object` is NULL for a line that is not indented, which names a type. */
static void add_under_names(json_t *object, const char *list, json_t *schema, json_t *types)
{
    g_auto(GStrv) names = g_strsplit(list, ", ", -1);
    for (char **name = names; *name; name++) {
        bool is_required = !g_str_has_suffix(*name, "?");
        if (!object)
            json_object_set(types, *name, schema);
        else if (g_str_equal(*name, "*"))
            json_object_set(object, "additionalProperties", schema);
        else
            schema_add_member(object, g_strchomp(g_strdelimit(*name, "?", ' ')),
                              json_incref(schema), is_required);
    }
}

/* `open` holds the object that each depth of indentation adds to. */
static void read_line(const char *line, GPtrArray *open, json_t *types)
{
    guint depth = strspn(line, " ") / INDENT;
    g_auto(GStrv) remarked = g_strsplit(line + strspn(line, " "), "  # ", 2);
    g_auto(GStrv) halves = g_strsplit(remarked[0], ": ", 2);
    bool is_spread = depth > 0 && g_str_has_prefix(halves[0], "...");
    if (depth >= open->len || (!is_spread && !halves[1]))
        g_error("the API's schemas have a malformed line: %s", line);
    g_ptr_array_set_size(open, (int)depth + 1);
    if (is_spread) {
        add_all_of(open->pdata[depth], read_name(halves[0] + strlen("..."), types));
        return;
    }
    g_autoptr(json_t) schema = schema_of(halves[1], types);
    json_object_set_new(schema, "description", json_string(remarked[1]));
    add_under_names(open->pdata[depth], halves[0], schema, types);
    g_ptr_array_add(open, json_object_get(schema, "items") ?: schema);
}

void schemas_read(const char *text, json_t *types)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    g_ptr_array_add(open, NULL);
    for (char **line = lines; *line; line++)
        if (**line && **line != '#')
            read_line(*line, open, types);
}
