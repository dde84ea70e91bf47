/* Changes settings in the config file, and keeps its other lines. */
#pragma once

#include "base/error.h"

typedef struct {
    const char *name;
    const char *value;   /* one line; NULL takes the setting out */
    const char *epitaph; /* if not NULL, the old line stays as a comment, under this one */
} ConfigChange;

/* Returns `text` with the changes, which end with a NULL name. Free with g_free(). */
char *config_edit_text(const char *text, const ConfigChange *changes);

/* Makes the changes in the file, atomically, and leaves it readable by the user alone. */
bool config_edit(const ConfigChange *changes, GError **error);
