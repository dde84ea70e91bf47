/* A struct that is stored or printed as a JSON object. One list gives its members and its keys:
 *
 *   #define ATTEMPT(_) _(TEXT, origin) _(COUNT, number) _(PART, limits, Limits)
 *   JSON_STRUCT(Attempt, attempt, ATTEMPT)
 *
 *   kind              type         what an absent key gives
 *   TEXT              char *       NULL
 *   JSON              json_t *     NULL; for what has no fixed keys, or is only passed on
 *   NUMBER, WHOLE     double       NaN, which is written as null. WHOLE is written as an integer
 *   COUNT             gint64       0
 *   FLAG              bool         false
 *   WORD, Enum, NAMES Enum         the first; NAMES ends in NULL
 *   PART, Type        Type         a Type of absent keys
 *   MAYBE, Type       Type *       NULL
 *   LIST, Type        GPtrArray *  an empty one; it holds Type *
 *   OWN, type         type         it is not in the JSON, and is not freed
 *
 * A struct owns its members. One that was read keeps the JSON as `as_read`, and is written over
 * a copy of that. So other keys stay, and a key that an older release did not write stays absent
 * until it gets a value. */
#pragma once

#include "base/json.h"

typedef struct {
    enum {
        VISIT_READ,
        VISIT_WRITE,
        VISIT_CLEAR
    } purpose;
    json_t *object;
    bool was_read;
} Visitor;

typedef struct {
    gsize size, as_read_offset;
    void (*visit)(Visitor *visit, void *self);
    GDestroyNotify free;
} StructType;

void struct_read(const StructType *type, void *self, const json_t *object);
void *struct_from_json(const StructType *type, const json_t *object);
json_t *struct_to_json(const StructType *type, const void *self);
void *struct_copy(const StructType *type, const void *self);
void struct_clear(const StructType *type, void *self);

/* Returns the JSON of a struct that was returned by value, and frees what that holds. */
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a type
#define STRUCT_TAKE(Type, value) struct_take(&Type##_TYPE, (Type[]){value})
json_t *struct_take(const StructType *type, void *self);

void visit_TEXT(Visitor *visit, const char *key, char **member);
void visit_JSON(Visitor *visit, const char *key, json_t **member);
void visit_NUMBER(Visitor *visit, const char *key, double *member);
void visit_WHOLE(Visitor *visit, const char *key, double *member);
void visit_COUNT(Visitor *visit, const char *key, gint64 *member);
void visit_FLAG(Visitor *visit, const char *key, bool *member);
void visit_word(Visitor *visit, const char *key, guint *member, const char *const *names);
void visit_part(Visitor *visit, const char *key, void *member, const StructType *type);
void visit_maybe(Visitor *visit, const char *key, void **member, const StructType *type);
void visit_list(Visitor *visit, const char *key, GPtrArray **member, const StructType *type);

/* Replace a TEXT with a copy of `text`, and a JSON with `value`, which is taken. */
void set_text(char **member, const char *text);
void set_json(json_t **member, json_t *value);

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define visit_WORD(visit, key, member, Enum, names) visit_word(visit, key, member, names)
#define visit_PART(visit, key, member, Type) visit_part(visit, key, member, &Type##_TYPE)
#define visit_MAYBE(visit, key, member, Type) visit_maybe(visit, key, (void **)member, &Type##_TYPE)
#define visit_LIST(visit, key, member, Type) visit_list(visit, key, member, &Type##_TYPE)
#define visit_OWN(...)
#define TYPE_OF_TEXT() char *
#define TYPE_OF_JSON() json_t *
#define TYPE_OF_NUMBER() double
#define TYPE_OF_WHOLE() double
#define TYPE_OF_COUNT() gint64
#define TYPE_OF_FLAG() bool
#define TYPE_OF_WORD(Enum, names) Enum
#define TYPE_OF_PART(Type) Type
#define TYPE_OF_MAYBE(Type) Type *
#define TYPE_OF_LIST(Type) GPtrArray *
#define TYPE_OF_OWN(type) type
#define DECLARE_MEMBER(kind, name, ...) TYPE_OF_##kind(__VA_ARGS__) name;
#define VISIT_MEMBER(kind, name, ...) visit_##kind(visit, #name, &self->name __VA_OPT__(,) __VA_ARGS__);

/* Declares the struct, and NAME_from_json(), NAME_to_json(), NAME_copy() and NAME_free(). The
 * caller frees what they return. Any JSON can be read, and NULL too. */
#define JSON_STRUCT(Type, name, MEMBERS) JSON_STRUCT_BY(Type, name, MEMBERS(DECLARE_MEMBER), MEMBERS(VISIT_MEMBER))
#define JSON_STRUCT_BY(Type, name, declarations, visits) \
    typedef struct { declarations json_t *as_read; } Type; \
    static inline void name##_visit(Visitor *visit, void *any) { Type *self = any; visits } \
    static inline void name##_free(void *self); \
    static const StructType Type##_TYPE = {sizeof(Type), offsetof(Type, as_read), name##_visit, name##_free}; \
    static inline Type *name##_from_json(const json_t *object) { return struct_from_json(&Type##_TYPE, object); } \
    static inline json_t *name##_to_json(const Type *self) { return struct_to_json(&Type##_TYPE, self); } \
    static inline Type *name##_copy(const Type *self) { return struct_copy(&Type##_TYPE, self); } \
    static inline void name##_free(void *self) { struct_clear(&Type##_TYPE, self); g_free(self); }
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on
