/* A request's query and body become its input and its upload, within their limits. A file goes to
 * the disk as it arrives. */
#pragma once

#include "web/http/request.h"

#define JSON_MIB 1
#define JSON_LIMIT (JSON_MIB * MIB)

typedef struct Body Body;

/* Judges the headers. Free with body_free(). */
Body *body_start(Request *request, GError **error);

/* Feed it each piece as it comes. Finishing checks the input against the route's fields. */
bool body_feed(Body *body, const char *data, gsize size, GError **error);
bool body_finish(Body *body, GError **error);

void body_free(Body *body);
