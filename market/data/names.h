/* The names given by `rbi data add`. Each is a JSON record under RBI_HOME/data/names. */
#pragma once

#include "base/json.h"

/* Fails, saying what a name may be. */
bool names_check(const char *name, GError **error);

/* `name` may be any text. */
bool names_has(const char *name);

/* Returns the record of a name that names_has(). Free with json_decref(). */
json_t *names_read(const char *name, GError **error);

bool names_write(const char *name, json_t *record, GError **error);

/* Its snapshot stays. */
bool names_remove(const char *name, GError **error);

/* Returns all the names, sorted. Free with g_strfreev(). */
GStrv names_list(void);
