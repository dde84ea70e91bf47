/* Things that the user should know, though the work goes on. */
#pragma once

#include "base/json.h"

/* A JSON array of {"kind": ..., "message": ...}, as it is stored and printed. */
typedef json_t Warnings;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Warnings, json_decref)

/* Free with json_decref(). */
Warnings *warnings_new(void);

/* `kind` is a fixed snake_case word for scripts. The message is cleaned of terminal controls. */
void warnings_add(Warnings *warnings, const char *kind, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* The first of that kind, borrowed; or NULL. */
const json_t *warnings_find(const Warnings *warnings, const char *kind);
#define warnings_has(warnings, kind) (warnings_find(warnings, kind) != NULL)

/* Adds the first of each kind in `many`, and says in it how many different ones there were. */
void warnings_sum_up(Warnings *warnings, const Warnings *many);

void warnings_remove(Warnings *warnings, const char *kind);
