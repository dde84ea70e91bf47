/* What was typed for a flag, as JSON. */
#pragma once

#include "base/settings.h"

/* Where the parser puts it. */
typedef struct {
    gboolean is_on;
    char *text;
    GStrv texts; /* of a flag that may be repeated */
} Typed;

/* Something must have been typed. Free with json_decref(). */
json_t *flag_value(const Setting *setting, const Typed *typed, GError **error);
