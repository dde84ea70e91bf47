/* The settings of the environment and the config file. Each is one row, from which come its
 * default, its range, its masking, the advice on a misspelt name, and its line in the manual. */
#pragma once

#include <stdbool.h>

typedef struct {
    const char *name;
    const char *help; /* a noun phrase */

    /* Of a number; for a text, `most` is 0. A default of NAN is the reader's own. */
    double by_default, least, most;
    const char *unit; /* may be NULL */
    bool is_whole;

    bool is_secret; /* a provider's keys are known by its own row */
} Variable;

/* Ends with a NULL name. */
extern const Variable VARIABLES[];

/* The row of a number, which must exist. */
const Variable *variable_named(const char *name);

/* Returns the one of that name, or else the one that it is a few letters from, or NULL. */
const Variable *variable_nearest(const char *name);
