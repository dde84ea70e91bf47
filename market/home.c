#include "market/home.h"

#include <string.h>

#include "base/paths.h"

static char *home;
static bool refuses_files;

void market_use_home(const char *folder, bool may_read_files)
{
    g_free(home);
    home = g_strdup(folder);
    refuses_files |= !may_read_files;
}

bool market_may_read_files(void)
{
    return !refuses_files;
}

char *market_path(const char *name)
{
    g_autofree char *inner = g_build_filename(home ?: "data", name, NULL);
    return path_in_home(inner);
}

static int by_name(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GStrv market_list(const char *folder, const char *suffix)
{
    GPtrArray *names = g_ptr_array_new();
    g_autofree char *path = market_path(folder);
    g_autoptr(GDir) entries = g_dir_open(path, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        if (g_str_has_suffix(name, suffix))
            g_ptr_array_add(names, g_strndup(name, strlen(name) - strlen(suffix)));
    g_ptr_array_sort(names, by_name);
    g_ptr_array_add(names, NULL);
    return (GStrv)g_ptr_array_free(names, FALSE);
}
