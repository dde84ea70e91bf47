#include "web/api/field_schemas.h"

#include "base/setting_value.h"
#include "web/api/schemas.h"
#include "web/http/body.h"

static json_t *number_schema(const Setting *field, json_t *type)
{
    json_t *schema = json_pack("{s:o}", "type", type);
    const double ends[] = {field->least, field->most};
    for (gsize i = 0; i < G_N_ELEMENTS(ends); i++)
        json_object_set_new(schema, i ? "maximum" : "minimum",
                            ends[i] == (double)(json_int_t)ends[i]
                                ? json_integer((json_int_t)ends[i])
                                : json_real(ends[i]));
    return schema;
}

static json_t *text_schema(const Setting *field, double most)
{
    json_t *schema = json_pack("{s:s, s:s*}", "type", "string", "pattern", field->pattern);
    if (field->choices) {
        json_t *words = json_array();
        for (const Choice *choice = field->choices; choice->word; choice++)
            json_array_append_new(words, json_string(choice->word));
        json_object_set_new(schema, "enum", words);
    } else if (!field->pattern && most < JSON_LIMIT) {
        json_object_set_new(schema, "maxLength", json_integer((json_int_t)most));
    }
    return schema;
}

// NOLINTBEGIN(misc-no-recursion): a group's members are fields
static json_t *value_schema(const Setting *field)
{
    json_t *schema;
    switch (field->kind) {
    case SETTING_NUMBER:
    case SETTING_NUMBER_OR_RATES:
        schema = number_schema(field, json_pack("[s, s]", "number", "string"));
        json_object_set_new(schema, "maxLength", json_integer(LONGEST_SETTING));
        return schema;
    case SETTING_PLAIN_NUMBER:
        return number_schema(field, json_string("number"));
    case SETTING_WHOLE_NUMBER:
        return number_schema(field, json_string("integer"));
    case SETTING_SWITCH:
        return json_pack("{s:s}", "type", "boolean");
    case SETTING_TEXTS:
        return json_pack("{s:s, s:o, s:i, s:i}", "type", "array", "items",
                         text_schema(field, field->most), "minItems", 1, "maxItems", MOST_TEXTS);
    case SETTING_PARAMS:
        return json_pack("{s:s, s:i}", "type", "object", "maxProperties", (int)field->most);
    case SETTING_GROUP:
        return fields_schema((const Setting *[]){field->members, NULL});
    default:
        return text_schema(field, field->kind == SETTING_RATES ? LONGEST_SETTING : field->most);
    }
}

static json_t *field_schema(const Setting *field)
{
    json_t *schema = value_schema(field);
    g_autoptr(GString) text = g_string_append_c(g_string_new(field->help), '.');
    if (field->more)
        g_string_append_printf(text, " %s", field->more);
    if (field->in_api)
        g_string_append_printf(text, " %s", field->in_api);
    g_autoptr(json_t) number = json_loads(field->by_default ?: "", JSON_DECODE_ANY, NULL);
    if (json_is_number(number) && field->kind == SETTING_WHOLE_NUMBER)
        json_object_set(schema, "default", number);
    else if (field->by_default)
        g_string_append_printf(text, " Default: %s.", field->by_default);
    json_object_set_new(schema, "description", json_string(text->str));
    return schema;
}

json_t *fields_schema(const Setting *const *tables)
{
    json_t *schema = json_pack("{s:s, s:b}", "type", "object", "additionalProperties", false);
    for (; *tables; tables++)
        for (const Setting *field = *tables; field->name; field++)
            schema_add_member(schema, field->name, field_schema(field), field->is_required);
    return schema;
}
// NOLINTEND(misc-no-recursion)

void fields_add_parameters(const Setting *const *tables, json_t *parameters)
{
    for (; *tables; tables++) {
        for (const Setting *field = *tables; field->name; field++) {
            json_t *schema = field_schema(field);
            json_array_append_new(
                parameters,
                json_pack("{s:s, s:s, s:o*, s:O, s:o}", "name", field->name, "in", "query",
                          "required", field->is_required ? json_true() : NULL, "description",
                          json_object_get(schema, "description"), "schema", schema));
            json_object_del(schema, "description");
        }
    }
}
