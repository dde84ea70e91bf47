/* A command is one file, cli/cmd_NAME.c, that defines `const Command cmd_NAME`. */
#pragma once

#include "base/error.h"

typedef struct {
    const char *name;
    int rank;            /* its place in the help; no two are equal */
    const char *usage;   /* what follows "rbi NAME" */
    const char *summary; /* one line */
    const char *details; /* examples and notes for its own help; may be NULL */

    /* `arguments` starts with the command's name. Returns the exit status, unless it sets
     * `error`, which main() then prints, with `name` as the stage. It calls command_parse() first,
     * and does nothing more if that gives NULL: command_options() relies on it. */
    int (*main)(GStrv arguments, GError **error);
} Command;

/* Returns NULL if there is no such command. */
const Command *command_find(const char *name);

/* Returns the commands in the order of the help, and then NULL. */
const Command *const *commands_all(void);

/* Returns the GOptionEntry of each flag in the command's help. Free with g_array_unref(). */
GArray *command_options(const Command *command);

/* Prints `rbi --help`. */
void commands_print_help(void);

/* Parses flags into the variables that `groups` point to; `groups` ends in NULL. Adds --json and
 * --help, and exits after printing help. Returns the other words, from `fewest` to `most` of
 * them. Free with g_strfreev().
 *
 * Use G_OPTION_ARG_FILENAME for every text value: it takes the bytes as they are, where
 * G_OPTION_ARG_STRING fails on UTF-8 in the C locale. */
#define FLAGS(...) ((const GOptionEntry *const[]){__VA_ARGS__, NULL})
GStrv command_parse(GStrv arguments, const GOptionEntry *const *groups, guint fewest, guint most,
                    GError **error);
