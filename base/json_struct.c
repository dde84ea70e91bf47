#include "base/json_struct.h"

#include <math.h>

static json_t **as_read(const StructType *type, const void *self)
{
    return (json_t **)((char *)self + type->as_read_offset);
}

void struct_read(const StructType *type, void *self, const json_t *object)
{
    json_t *source = json_is_object(object) ? json_incref((json_t *)object) : json_object();
    *as_read(type, self) = source;
    type->visit(&(Visitor){VISIT_READ, source, true}, self);
}

void *struct_from_json(const StructType *type, const json_t *object)
{
    void *self = g_malloc0(type->size);
    struct_read(type, self, object);
    return self;
}

json_t *struct_to_json(const StructType *type, const void *self)
{
    json_t *source = *as_read(type, self);
    Visitor visit = {VISIT_WRITE, source ? json_copy(source) : json_object(), source != NULL};
    type->visit(&visit, (void *)self);
    return visit.object;
}

void *struct_copy(const StructType *type, const void *self)
{
    g_autoptr(json_t) shared = struct_to_json(type, self), own = json_deep_copy(shared);
    return struct_from_json(type, own);
}

void struct_clear(const StructType *type, void *self)
{
    if (!self)
        return;
    type->visit(&(Visitor){.purpose = VISIT_CLEAR}, self);
    set_json(as_read(type, self), NULL);
}

json_t *struct_take(const StructType *type, void *self)
{
    json_t *object = struct_to_json(type, self);
    struct_clear(type, self);
    return object;
}

void set_text(char **member, const char *text)
{
    g_autofree char *old = *member;
    *member = g_strdup(text);
}

void set_json(json_t **member, json_t *value)
{
    json_decref(*member);
    *member = value;
}

/* Takes `value`. Without one the key goes, unless it is null. */
static void put(Visitor *visit, const char *key, json_t *value, bool is_empty)
{
    const json_t *old = json_object_get(visit->object, key);
    if (value && (old || !is_empty || !visit->was_read))
        json_object_set(visit->object, key, value);
    else if (!json_is_null(old))
        json_object_del(visit->object, key);
    json_decref(value);
}

void visit_TEXT(Visitor *visit, const char *key, char **member)
{
    if (visit->purpose == VISIT_WRITE)
        put(visit, key, *member ? json_string(*member) ?: json_clean_string(*member) : NULL, false);
    else
        set_text(member, json_get_string(visit->object, key));
}

void visit_JSON(Visitor *visit, const char *key, json_t **member)
{
    if (visit->purpose == VISIT_WRITE)
        put(visit, key, json_incref(*member), false);
    else
        set_json(member, json_incref(json_object_get(visit->object, key)));
}

void visit_NUMBER(Visitor *visit, const char *key, double *member)
{
    if (visit->purpose == VISIT_WRITE)
        put(visit, key, json_number_or_null(*member), isnan(*member));
    else
        *member = json_get_number(visit->object, key);
}

void visit_WHOLE(Visitor *visit, const char *key, double *member)
{
    if (visit->purpose == VISIT_WRITE && fabs(*member) < 0x1p53)
        put(visit, key, json_integer((json_int_t)*member), false);
    else
        visit_NUMBER(visit, key, member);
}

void visit_COUNT(Visitor *visit, const char *key, gint64 *member)
{
    if (visit->purpose == VISIT_WRITE)
        put(visit, key, json_integer(*member), *member == 0);
    else
        *member = json_get_integer(visit->object, key);
}

void visit_FLAG(Visitor *visit, const char *key, bool *member)
{
    if (visit->purpose == VISIT_WRITE)
        put(visit, key, json_boolean(*member), !*member);
    else
        *member = json_get_flag(visit->object, key);
}

void visit_word(Visitor *visit, const char *key, guint *member, const char *const *names)
{
    if (visit->purpose == VISIT_WRITE)
        put(visit, key, json_string(names[*member]), *member == 0);
    for (guint i = 0; visit->purpose == VISIT_READ && names[i]; i++)
        if (json_says(visit->object, key, names[i]))
            *member = i;
}

void visit_part(Visitor *visit, const char *key, void *member, const StructType *type)
{
    json_t *value = visit->purpose == VISIT_WRITE ? struct_to_json(type, member) : NULL;
    if (value)
        put(visit, key, value, json_object_size(value) == 0);
    else if (visit->purpose == VISIT_READ)
        struct_read(type, member, json_object_get(visit->object, key));
    else
        struct_clear(type, member);
}

void visit_maybe(Visitor *visit, const char *key, void **member, const StructType *type)
{
    const json_t *value = json_object_get(visit->object, key);
    if (visit->purpose == VISIT_WRITE)
        put(visit, key, *member ? struct_to_json(type, *member) : NULL, false);
    else if (visit->purpose == VISIT_READ)
        *member = json_is_object(value) ? struct_from_json(type, value) : NULL;
    else
        g_clear_pointer(member, type->free);
}

void visit_list(Visitor *visit, const char *key, GPtrArray **member, const StructType *type)
{
    if (visit->purpose == VISIT_WRITE) {
        json_t *list = json_array();
        for (guint i = 0; i < (*member)->len; i++)
            json_array_append_new(list, struct_to_json(type, (*member)->pdata[i]));
        put(visit, key, list, (*member)->len == 0);
    } else if (visit->purpose == VISIT_READ) {
        const json_t *list = json_object_get(visit->object, key);
        *member = g_ptr_array_new_with_free_func(type->free);
        for (gsize i = 0; i < json_array_size(list); i++)
            g_ptr_array_add(*member, struct_from_json(type, json_array_get(list, i)));
    } else {
        g_clear_pointer(member, g_ptr_array_unref);
    }
}
