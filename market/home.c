#include "market/home.h"

#include <glib.h>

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
