#include "base/config.h"

#include <math.h>
#include <string.h>

#include "base/file.h"
#include "base/log.h"
#include "base/secrets.h"
#include "base/text.h"
#include "base/variables.h"

static GHashTable *from_file;
static GHashTable *moved_from_environment;

char *config_path(void)
{
    return g_build_filename(g_get_user_config_dir(), "rbi", "config", NULL);
}

static char *unquote(char *value)
{
    gsize length = strlen(value);
    if (length < 2 || !strchr("\"'", value[0]) || value[length - 1] != value[0])
        return value;
    value[length - 1] = '\0';
    return value + 1;
}

/* Anything but a name in capitals may be part of a key, and is not shown. */
static bool check_name(const char *name, const char *place, GError **error)
{
    const Variable *nearest = variable_nearest(name);
    if (nearest && g_str_equal(nearest->name, name))
        return true;
    if (nearest)
        return error_set(error, ERROR_INPUT,
                         "%s: there is no setting %s\nwrite %s (%s), or start the line with #",
                         place, name, nearest->name, nearest->help);
    const char *shown = g_regex_match_simple("^[A-Z]+(_[A-Z]+)*$|^[a-z]+(_[a-z]+)+$", name, 0, 0)
                            ? name
                            : "of that name";
    if (g_ascii_strncasecmp(name, "RBI_", strlen("RBI_")) == 0)
        return error_set(error, ERROR_INPUT,
                         "%s: there is no setting %s\ncorrect it, or start the line with #", place,
                         shown);
    log_step("warning", "%s: rbi has no setting %s, and ignores the line", place, shown);
    return true;
}

/* Not GKeyFile: its errors quote the line at fault, which may hold a key. */
static bool parse_line(char *line, const char *place, GError **error)
{
    g_strstrip(line);
    if (line[0] == '\0' || line[0] == '#')
        return true;
    char *equals = strchr(line, '=');
    if (!equals || equals == line)
        return error_set(error, ERROR_INPUT,
                         "%s: this line is not NAME=VALUE\ncorrect it, or start it with #", place);
    *equals = '\0';
    char *name = g_strstrip(g_str_has_prefix(line, "export ") ? line + strlen("export ") : line);
    g_hash_table_insert(from_file, g_strdup(name), g_strdup(unquote(g_strstrip(equals + 1))));
    return check_name(name, place, error);
}

char *config_read_text(GError **error)
{
    g_autofree char *path = config_path();
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return g_strdup("");
    g_autoptr(GBytes) bytes = file_read_advising(
        path, CONFIG_LIMIT_KIB * KIB,
        "keep only rbi's settings in this config file, or move it away and run rbi init", error);
    return bytes ? text_decode(bytes, path, error) : NULL;
}

static bool read_file(GError **error)
{
    g_autofree char *path = config_path(), *text = config_read_text(error);
    if (!text)
        return false;

    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (int i = 0; lines[i]; i++) {
        g_autofree char *place = g_strdup_printf("%s:%d", path, i + 1);
        if (!parse_line(lines[i], place, error))
            return false;
    }
    return true;
}

static void move_secret(const char *name)
{
    const char *value = g_getenv(name);
    if (value) {
        g_hash_table_insert(moved_from_environment, g_strdup(name), g_strstrip(g_strdup(value)));
        g_unsetenv(name);
    }
    secrets_add(g_hash_table_lookup(moved_from_environment, name));
    secrets_add(config_get_from_file(name));
}

static void reset(GHashTable **table)
{
    g_clear_pointer(table, g_hash_table_unref);
    *table = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

bool config_load(const char *const *more_secrets, GError **error)
{
    reset(&from_file);
    reset(&moved_from_environment);
    bool ok = read_file(error);
    for (const Variable *variable = VARIABLES; variable->name; variable++)
        if (variable->is_secret)
            move_secret(variable->name);
    for (; more_secrets && *more_secrets; more_secrets++)
        move_secret(*more_secrets);
    return ok;
}

static const char *lookup(GHashTable *table, const char *name)
{
    const char *value = table ? g_hash_table_lookup(table, name) : NULL;
    return value && *value ? value : NULL;
}

GStrv config_environment_for_rbi(void)
{
    GStrv environment = g_get_environ();
    g_autoptr(GList) names =
        moved_from_environment ? g_hash_table_get_keys(moved_from_environment) : NULL;
    for (GList *name = names; name; name = name->next) {
        const char *value = lookup(moved_from_environment, name->data);
        if (value)
            environment = g_environ_setenv(environment, name->data, value, TRUE);
    }
    return environment;
}

static const char *get_from_environment(const char *name)
{
    const char *value = g_getenv(name);
    return value && *value ? value : lookup(moved_from_environment, name);
}

const char *config_get_from_file(const char *name)
{
    return lookup(from_file, name);
}

bool config_is_from_environment(const char *name)
{
    return get_from_environment(name) != NULL;
}

const char *config_get(const char *name)
{
    const char *value = get_from_environment(name);
    return value ? value : config_get_from_file(name);
}

char *config_get_base_url(const char *name, const char *fallback)
{
    char *base = g_strdup(config_get(name) ?: fallback);
    for (gsize length = strlen(base); length > 0 && base[length - 1] == '/'; length--)
        base[length - 1] = '\0';
    return base;
}

static bool read_number(const Variable *row, const char *text, double *value, GError **error)
{
    if (!row->is_whole)
        return text_to_number(text, row->name, row->least, row->most, value, error);
    gint64 count = 0;
    if (!text_to_count(text, row->name, (gint64)row->least, (gint64)row->most, &count, error))
        return false;
    *value = (double)count;
    return true;
}

bool config_read(const char *name, double *value, GError **error)
{
    const Variable *row = variable_named(name);
    const char *text = config_get(name);
    if (!isnan(row->by_default))
        *value = row->by_default;
    g_autoptr(GError) cause = NULL;
    return !text || read_number(row, text, value, &cause) ||
           error_set(error, ERROR_INPUT, "%s: %s%s%s", cause->message, row->help,
                     row->unit ? ", in " : "", row->unit ?: "");
}
