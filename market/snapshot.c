#include "market/snapshot.h"

#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "market/bars_format.h"
#include "market/home.h"

#define FOLDER "snapshots"
#define SUFFIX ".bars"
#define SHA256_DIGITS 64

static char *snapshot_path(const char *sha256)
{
    g_autofree char *name = g_strdup_printf(FOLDER "/%s" SUFFIX, sha256);
    return market_path(name);
}

char *snapshot_hash(const Bars *bars)
{
    g_autoptr(GBytes) bytes = bars_encode(bars);
    return sha256_of(bytes);
}

char *snapshot_save(const Bars *bars, GError **error)
{
    g_autoptr(GBytes) bytes = bars_encode(bars);
    g_autofree char *sha256 = sha256_of(bytes);
    g_autofree char *path = snapshot_path(sha256);

    /* Comparing the contents, not only the name, mends a damaged copy. */
    g_autoptr(GBytes) stored = bars_map_file(path, NULL);
    bool is_stored = stored && g_bytes_equal(stored, bytes);
    if (!is_stored &&
        !file_write(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error))
        return NULL;
    return g_steal_pointer(&sha256);
}

bool snapshot_is_hash(const char *text)
{
    return strspn(text, "0123456789abcdef") == SHA256_DIGITS && !text[SHA256_DIGITS];
}

Bars *snapshot_load(const char *sha256, GError **error)
{
    if (!snapshot_is_hash(sha256)) {
        return error_null(error, ERROR_INPUT,
                          "\"%s\" does not name a snapshot\ngive its SHA-256 in lower-case hex",
                          EXCERPT(sha256, 70));
    }
    g_autofree char *path = snapshot_path(sha256);
    g_autoptr(GBytes) bytes = bars_map_file(path, error);
    if (!bytes)
        return NULL;
    g_autofree char *actual = sha256_of(bytes);
    if (!g_str_equal(actual, sha256))
        return error_null(error, ERROR_INPUT,
                          "%s has changed since it was saved\n"
                          "restore it, or load the data from its source again",
                          path);
    return bars_decode(bytes, path, error);
}

json_t *snapshots_list(void)
{
    json_t *saved_at = json_object();
    g_auto(GStrv) hashes = market_list(FOLDER, SUFFIX);
    for (char **sha256 = hashes; *sha256; sha256++) {
        g_autofree char *path = snapshot_path(*sha256);
        struct stat status;
        if (stat(path, &status) == 0)
            json_object_set_new(saved_at, *sha256, json_integer(status.st_mtime));
    }
    return saved_at;
}

bool snapshot_remove(const char *sha256, GError **error)
{
    g_autofree char *path = snapshot_path(sha256);
    return file_remove_tree(path, error);
}
