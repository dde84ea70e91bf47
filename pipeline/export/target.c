#include "pipeline/export/target.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/config.h"
#include "base/paths.h"
#include "market/data/names.h"
#include "pipeline/run/recall.h"
#include "store/store.h"

/* With its links followed, as far as it exists. Free with g_free(). */
static char *resolve(const char *path)
{
    char *real = realpath(path, NULL);
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    if (real || g_str_equal(whole, "/"))
        return real;
    g_autofree char *parent = g_path_get_dirname(strstr(path, "..") ? path : whole);
    g_autofree char *name = g_path_get_basename(whole), *above = resolve(parent);
    return g_build_filename(above ?: "/", name, NULL);
}

static bool is_within(const char *real, const char *place)
{
    g_autofree char *own = resolve(place);
    return own && g_str_has_prefix(real, own) && strchr("/", real[strlen(own)]);
}

static bool is_rbis_own(const char *real)
{
    static const char *const IN_HOME[] = {"rbi.db",         "rbi.db-wal", "rbi.db-shm",
                                          "rbi.db-journal", "runs",       "data",
                                          "accounts",       "batch.lock", "snapshots.lock"};
    for (gsize i = 0; i < G_N_ELEMENTS(IN_HOME); i++) {
        g_autofree char *place = path_in_home(IN_HOME[i]);
        if (is_within(real, place))
            return true;
    }
    g_autofree char *config = config_path(), *lib = path_in_lib("");
    return is_within(real, config) || is_within(real, lib) || is_within(real, "/proc/self/exe");
}

static bool is_same(const char *path, const struct stat *file)
{
    struct stat status;
    return stat(path, &status) == 0 && status.st_dev == file->st_dev &&
           status.st_ino == file->st_ino;
}

/* `spec` may be NAME=PATH, and may be the folder of a universe. */
static bool is_named_by(const char *spec, const char *real, const struct stat *file)
{
    const char *after = strchr(spec, '=');
    g_autofree char *folder = g_path_get_dirname(real);
    struct stat above;
    return is_same(spec, file) || (after && is_same(after + 1, file)) ||
           (g_path_is_absolute(spec) && stat(folder, &above) == 0 && is_same(spec, &above));
}

static bool find_input(const char *real, bool *is_input, GError **error)
{
    struct stat file;
    if (stat(real, &file) != 0 || !S_ISREG(file.st_mode))
        return true;
    g_autoptr(json_t) specs =
        recall_unlisted(NULL, error) ? store_rows(QUERY(runs, "inputs"), NULL, error) : NULL;
    g_auto(GStrv) names = names_list();
    for (char **name = names; *name; name++) {
        g_autoptr(json_t) record = names_read(*name, NULL);
        json_array_append(specs, json_object_get(record, "source"));
    }
    FOR_EACH_ITEM (spec, specs)
        *is_input |= is_named_by(json_string_value(spec) ?: "", real, &file);
    return specs != NULL;
}

bool target_check(const char *path, GError **error)
{
    g_autofree char *real = resolve(path);
    bool is_own = is_rbis_own(real), is_input = false;
    if (!is_own && !find_input(real, &is_input, error))
        return false;
    return !(is_own || is_input) ||
           error_set(error, ERROR_INPUT,
                     "%s is %s, so rbi will not write there\ngive --output another file", path,
                     is_own ? "among rbi's own files" : "an input of a run or of saved data");
}
