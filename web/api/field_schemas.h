/* The fields that a route takes, as OpenAPI describes them. `tables` ends in NULL. */
#pragma once

#include "base/settings.h"

/* Returns the schema of a JSON body. Free with json_decref(). */
json_t *fields_schema(const Setting *const *tables);

/* Adds each field to a route's parameters, as one of its query. */
void fields_add_parameters(const Setting *const *tables, json_t *parameters);
