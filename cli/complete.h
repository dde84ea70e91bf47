/* `rbi --complete WORD...`, which the shells' scripts in packaging/completions call. All that it
 * offers comes from the commands' own tables, and from what is stored. */
#pragma once

#include <glib.h>

/* `words` follow "rbi" on the line, and the last is the one being typed. Prints a line for each
 * word that could stand there, with a tab before its description, and ":files" if a path could.
 * Returns the exit status. */
int complete_print(GStrv words);
