#include "web/http/fields.h"

#include "base/message.h"
#include "base/setting_value.h"
#include "base/text.h"

bool fields_is_text(const Setting *const *tables, const char *name)
{
    const Setting *field = setting_find_in(tables, name);
    return field && (field->kind == SETTING_TEXT || field->kind == SETTING_CLASS_NAME);
}

static bool refuse_name(const Setting *const *tables, const char *name, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (; *tables; tables++)
        for (const Setting *field = *tables; field->name; field++)
            g_string_append_printf(known, "%s%s", known->len ? ", " : "this takes: ", field->name);
    return error_set(error, ERROR_INPUT, "there is no field \"%s\"\n%s", EXCERPT(name, 60),
                     known->len ? known->str : "this takes none");
}

/* Fails unless `value` is one that the field takes. */
static bool check_value(const Setting *field, const json_t *value, const char *fault,
                        GError **error)
{
    g_autoptr(json_t) read = setting_read(field, value, error);
    if (!read)
        g_prefix_error(error, SETTING("%s") " %s\n", field->name, fault);
    return read != NULL;
}

bool fields_check(const Setting *const *tables, json_t *input, GError **error)
{
    FOR_EACH_MEMBER (name, value, input) {
        const Setting *field = setting_find_in(tables, name);
        if (!field)
            return refuse_name(tables, name, error);
        if (!check_value(field, value, "is not valid", error) ||
            (field->members &&
             !fields_check((const Setting *[]){field->members, NULL}, value, error)))
            return false;
    }
    for (; *tables; tables++)
        for (const Setting *field = *tables; field->name; field++)
            if (field->is_required && !json_object_get(input, field->name))
                return check_value(field, NULL, "is missing", error);
    return true;
}

static bool refuse_repeat(const char *name, GError **error)
{
    return error_set(error, ERROR_INPUT, "\"%s\" is given twice\ngive it once", EXCERPT(name, 60));
}

bool fields_add_object(json_t *input, json_t *object, GError **error)
{
    FOR_EACH_MEMBER (name, value, object) {
        if (json_is_null(value))
            continue;
        if (json_object_get(input, name))
            return refuse_repeat(name, error);
        json_object_set(input, name, value);
    }
    return true;
}

bool fields_add_text(const Setting *const *tables, json_t *input, const char *name,
                     const char *text, gsize size, GError **error)
{
    const Setting *field = setting_find_in(tables, name);
    if (!field)
        return refuse_name(tables, name, error);
    if (!g_utf8_validate_len(text, size, NULL))
        return check_value(field, NULL, "is not UTF-8", error);
    json_t *earlier = json_object_get(input, name);
    if (earlier && field->kind != SETTING_TEXTS)
        return refuse_repeat(name, error);

    bool stays_text = fields_is_text(tables, name) || field->kind == SETTING_RATES;
    json_t *value = stays_text ? NULL : json_loadb(text, size, JSON_DECODE_ANY, NULL);
    if (field->kind == SETTING_TEXTS && !json_is_array(value)) {
        json_decref(value);
        value = json_pack("[s%]", text, size);
    }
    if (earlier)
        json_array_extend(earlier, value);
    else
        json_object_set_new(input, name, json_incref(value) ?: json_stringn(text, size));
    json_decref(value);
    return true;
}

json_t *fields_read(const Setting *table, const json_t *input)
{
    json_t *values = json_object();
    for (const Setting *field = table; field->name; field++) {
        const json_t *given = json_object_get(input, field->name);
        if (given)
            json_object_set_new(values, field->name, setting_read(field, given, NULL));
    }
    return values;
}
