#include "base/config_edit.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/config.h"
#include "base/file.h"

/* A file that a shell reads too needs its "export". */
static void append_setting(GString *text, const char *lead, const ConfigChange *change)
{
    bool is_plain = g_regex_match_simple("^[\\w./:@+,=-]+$", change->value, 0, 0);
    const char *quote = is_plain ? "" : "'";
    g_string_append_printf(text, "%s%s=%s%s%s\n", lead, change->name, quote, change->value, quote);
}

/* Takes `text`. The value goes where the setting's first line was. */
static char *make_change(char *text, const ConfigChange *change)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_free(text);
    g_autofree char *pattern = g_strdup_printf("^\\s*(export \\s*)?%s\\s*=", change->name);
    GString *changed = g_string_new(NULL);
    bool is_pending = change->value != NULL;
    for (char **line = lines; *line && (line[1] || **line); line++) {
        if (!g_regex_match_simple(pattern, *line, 0, 0)) {
            g_string_append_printf(changed, "%s\n", *line);
            continue;
        }
        if (change->epitaph)
            g_string_append_printf(changed, "# %s\n# %s\n", change->epitaph, *line);
        if (is_pending)
            append_setting(changed, g_str_has_prefix(g_strchug(*line), "export") ? "export " : "",
                           change);
        is_pending = false;
    }
    if (is_pending)
        append_setting(changed, "", change);
    return g_string_free(changed, FALSE);
}

char *config_edit_text(const char *text, const ConfigChange *changes)
{
    char *changed = g_strdup(text);
    for (; changes->name; changes++)
        changed = make_change(changed, changes);
    return changed;
}

bool config_edit(const ConfigChange *changes, GError **error)
{
    g_autofree char *old = config_read_text(error);
    if (!old)
        return false;
    g_autofree char *path = config_path(), *text = config_edit_text(old, changes);
    if (strlen(text) > CONFIG_LIMIT_KIB * KIB)
        return error_set(error, ERROR_INPUT,
                         "%s would pass its limit of %d KiB\ntake some lines out of it", path,
                         CONFIG_LIMIT_KIB);

    /* A link, as into a folder of dot files, stays a link. */
    g_autofree char *existing = realpath(path, NULL);
    return file_write(existing ?: path, text, strlen(text), NULL) ||
           error_set(error, ERROR_UNAVAILABLE,
                     "cannot write %s: %s\nmend that, or set XDG_CONFIG_HOME to another folder",
                     path, g_strerror(errno));
}
