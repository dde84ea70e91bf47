/* Where rbi keeps its data and finds its own parts. Free each result with g_free(). */
#pragma once

/* `name` under RBI_HOME, as an absolute path. */
char *path_in_home(const char *name);

/* `name` under the lib/rbi folder of the prefix that this program runs from. */
char *path_in_lib(const char *name);

/* The next step when one of those parts is missing or wrong. It must suit an installed rbi too. */
#define REINSTALL "install rbi again; in its source folder, start with make clean"
