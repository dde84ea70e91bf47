/* The OpenAPI document, made from the table of routes, their fields and web/api/schemas.txt. */
#pragma once

#include "web/http/request.h"

/* `routes` ends with a NULL method. Returns JSON. Free with g_free(). */
char *openapi_text(const Route *routes);
