/* Makes JSON Schemas of web/api/schemas.txt, which explains its own notation. A fault in that file
 * ends the process, and so fails the build. */
#pragma once

#include "base/json.h"

/* Adds each type in `text` to `types`, an object from names to schemas. */
void schemas_read(const char *text, json_t *types);

/* Returns the schema for a type such as `Run[]` or `string | null`. Free with json_decref(). */
json_t *schema_of(const char *type, const json_t *types);

/* Adds a member to the schema of an object. Takes `schema`. */
void schema_add_member(json_t *object, const char *name, json_t *schema, bool is_required);
