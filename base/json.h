/* What rbi adds to jansson. A json_t or GBytes that is returned is the caller's to release. */
#pragma once

#include <jansson.h>

#include "base/error.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* Loops that declare `item`, or `key` and `value`. The first counts in item_index. */
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declared
#define FOR_EACH_ITEM(item, array)                                                                 \
    for (gsize item##_index = 0, item##_once = 1; item##_once; item##_once = 0)                    \
        for (json_t * item; (item = json_array_get(array, item##_index)); item##_index++)
#define FOR_EACH_MEMBER(key, value, object)                                                        \
    for (const char *key, *key##_once = ""; key##_once; key##_once = NULL)                         \
        for (json_t * value, *key##_object = (json_t *)(object); key##_once; key##_once = NULL)    \
            json_object_foreach (key##_object, key, value)
// NOLINTEND(bugprone-macro-parentheses)

/* The string at `key`, or NULL. `object` may be NULL, here and below. */
const char *json_get_string(const json_t *object, const char *key);

/* The number at `key`, or NaN. */
double json_get_number(const json_t *object, const char *key);

/* The integer at `key`, or 0. */
json_int_t json_get_integer(const json_t *object, const char *key);

/* Whether the value at `key` is true, and whether it is the string `text`. */
bool json_get_flag(const json_t *object, const char *key);
bool json_says(const json_t *object, const char *key, const char *text);

/* Whether `array` holds a value equal to `value`. */
bool json_array_has(const json_t *array, const json_t *value);

/* Returns a number, or null for NaN and infinity, which JSON cannot hold. */
json_t *json_number_or_null(double value);

/* Returns a string of `text` after text_clean(), or null for NULL. */
json_t *json_clean_string(const char *text);

/* Returns the document, indented, with a final newline. A NUL follows it. */
GBytes *json_to_bytes(const json_t *document);

/* Parses `bytes`. The error calls them `name`. */
json_t *json_from_bytes(GBytes *bytes, const char *name, GError **error);
