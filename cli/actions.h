/* For a command whose first word says what to do. */
#pragma once

#include "base/json.h"

/* A table of them ends with a NULL name. */
typedef struct {
    const char *name;
    guint fewest, most; /* words after the name */
    const char *usage;

    /* Returns the JSON document, or NULL with an error. */
    json_t *(*run)(GStrv words, GError **error);
    void (*print)(const json_t *document);
} Action;

/* Runs the action that `words` starts with, and prints what it returns. */
bool actions_run(const char *command, const Action *actions, GStrv words, GError **error);
