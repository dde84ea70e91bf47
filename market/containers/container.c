#include "market/containers/container.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/config.h"
#include "base/message.h"
#include "base/text.h"
#include "market/cell.h"
#include "sandbox/bubblewrap.h"
#include "sandbox/sandbox.h"

#define MOUNTS "unpack.mounts"
#define LIMIT_SETTING "RBI_UNPACKED_MIB"
#define HEAD_SIZE 512
#define AS_CSV "save the prices as a plain CSV file" AT_TERMINAL(", or raise " LIMIT_SETTING)

/* How the files start that unpack.py reads. */
#define CONTAINER_START                                                                            \
    "^(\\x1f\\x8b|BZh|\\xfd7zXZ|PK\\x03\\x04|\\xd0\\xcf\\x11\\xe0|PAR1|.{257}ustar|"               \
    "[\\xef\\xbb\\xbf\\xff\\xfe\\s\\0]*(\\{[\\s\\0]*[\"}]|\\[[\\s\\0]*[][{]))"

static const struct {
    const char *problem, *cause, *advice;
} PROBLEMS[] = {
    {"encrypted", "needs a password", "save a copy without one"},
    {"too_many", "holds more than the limit of 4,000 files, sheets or tables",
     "take out the one with the prices"},
    {"too_deep", "is packed more than the limit of 3 times over", "unpack it first"},
    {"memory", "needs more memory than its reader may use", "save the prices as a plain CSV file"},
};

static void part_free(void *data)
{
    Part *part = data;
    g_free(part->name);
    g_free(part->member);
    g_bytes_unref(part->bytes);
    g_free(part);
}

bool container_is_stream(const char *path)
{
    struct stat status;
    return g_str_equal(path, "-") || (stat(path, &status) == 0 && S_ISFIFO(status.st_mode));
}

/* A batch plans each of its runs from the same data, and a file of rates may be tried twice. */
static GBytes *read_stream(const char *path, gsize limit, GError **error)
{
    static GHashTable *kept;
    kept = kept ?: g_hash_table_new(g_str_hash, g_str_equal);
    if (g_hash_table_contains(kept, path))
        return g_bytes_ref(g_hash_table_lookup(kept, path));
    bool is_typed = g_str_equal(path, "-") && isatty(STDIN_FILENO);
    g_autoptr(GBytes) bytes =
        is_typed ? g_bytes_new(NULL, 0) : file_read_advising(path, limit, AS_CSV, error);
    if (bytes && g_bytes_get_size(bytes) == 0)
        return error_null(error, ERROR_INPUT,
                          "no prices came through %s, which can be read only once\n"
                          "pipe them in again, or keep them with: rbi data add NAME -",
                          g_str_equal(path, "-") ? "standard input" : path);
    if (bytes)
        g_hash_table_insert(kept, g_strdup(path), g_bytes_ref(bytes));
    return g_steal_pointer(&bytes);
}

static bool starts_container(const char *head, gssize size)
{
    g_autoptr(GRegex) start = g_regex_new(CONTAINER_START, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    return size > 0 && g_regex_match_full(start, head, MIN(size, HEAD_SIZE), 0, 0, NULL, NULL);
}

/* The reader of plain files explains one that cannot be read. */
static bool is_container_file(const char *path)
{
    char head[HEAD_SIZE];
    g_auto(Fd) fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    return fd >= 0 && starts_container(head, pread(fd, head, sizeof head, 0));
}

static SandboxOutcome *run(GBytes *bytes, const char *sheet, gsize limit, GError **error)
{
    g_auto(GStrv) mounts = sandbox_read_mounts(MOUNTS, error);
    if (!mounts)
        return NULL;
    g_autofree char *most_bytes = g_strdup_printf("%zu", limit);
    const char *program = SANDBOX_LIB "/unpack/unpack.py";
    SandboxJob job = {
        .argv =
            (const char *[]){mounts[0], "-S", "-B", "-X", "utf8", program, most_bytes, sheet, NULL},
        .parts = (const char *[]){"unpack", "formats", "seal.so", NULL},
        .mounts = MOUNTS,
        .input = bytes,
        .max_result = limit,
        .limits = limits_default(),
    };
    job.limits.of[LIMIT_MEMORY] = MAX(job.limits.of[LIMIT_MEMORY], 4.0 * (double)limit / MIB);
    return sandbox_run(&job, error);
}

static bool check_reply(const SandboxOutcome *outcome, const json_t *reply, const char *name,
                        gsize limit, GError **error)
{
    const char *problem = json_get_string(reply, "problem");
    if (outcome->end == SANDBOX_RESULT_TOO_LARGE || g_strcmp0(problem, "too_large") == 0)
        return error_set(error, ERROR_INPUT, "%s unpacks to more than the limit of %zu MiB\n%s",
                         name, limit / MIB,
                         json_array_size(json_object_get(reply, "parts")) > 1
                             ? "choose one of its files or sheets with " SETTING("sheet")
                             : AS_CSV);
    if (outcome->end == SANDBOX_HIT_LIMIT)
        return error_set(error, ERROR_INPUT,
                         "reading %s hit the time limit of %g s\n"
                         "save the prices as a plain CSV file",
                         name, limits_default().of[LIMIT_TIME]);
    if (outcome->status != 0 || !reply)
        return error_set(error, ERROR_INPUT,
                         "%s crashed its reader, or needs more memory than that may use\n"
                         "get another copy, or save the prices as a plain CSV file",
                         name);
    for (gsize i = 0; i < G_N_ELEMENTS(PROBLEMS); i++)
        if (g_strcmp0(problem, PROBLEMS[i].problem) == 0)
            return error_set(error, ERROR_INPUT, "%s %s\n%s", name, PROBLEMS[i].cause,
                             PROBLEMS[i].advice);
    return !problem || error_set(error, ERROR_INPUT,
                                 "%s is damaged or cut short: %s\n"
                                 "get another copy, or save the prices as CSV",
                                 name, EXCERPT(json_get_string(reply, "cause") ?: "", 120));
}

static bool refuse_sheet(const char *name, const char *sheet, const GPtrArray *members,
                         GError **error)
{
    if (members->len == 0)
        return error_set(error, ERROR_INPUT,
                         "%s has no sheets or files to choose from\nleave out " SETTING("sheet"),
                         name);
    g_autofree char *list = cell_list(members);
    return error_set(error, ERROR_INPUT,
                     "%s has nothing called \"%s\" among: %s\ncorrect " SETTING("sheet"), name,
                     EXCERPT(sheet, 60), list);
}

/* The reply is untrusted, so its sizes are held to the result's. */
static bool add_parts(GPtrArray *parts, const json_t *reply, GBytes *result, const char *name,
                      const char *sheet, GError **error)
{
    g_autoptr(GPtrArray) members = g_ptr_array_new_with_free_func(g_free);
    gsize at = 0;
    FOR_EACH_ITEM (listed, json_object_get(reply, "parts")) {
        char *member = text_excerpt(json_get_string(listed, "name") ?: "", 200);
        if (*member)
            g_ptr_array_add(members, g_strdup(member));
        gsize size = MIN((gsize)json_get_integer(listed, "size"), g_bytes_get_size(result) - at);
        Part part = {*member ? g_strdup_printf("%s[%s]", name, member) : g_strdup(name), member,
                     g_bytes_new_from_bytes(result, at, size), json_get_flag(listed, "converted")};
        at += size;
        g_ptr_array_add(parts, g_memdup2(&part, sizeof part));
        if (!json_get_flag(listed, "wanted"))
            g_ptr_array_set_size(parts, (int)parts->len - 1);
    }
    if (parts->len == 0 && sheet)
        return refuse_sheet(name, sheet, members, error);
    return parts->len > 0 ||
           error_set(error, ERROR_INPUT,
                     "%s holds no table\nexport the prices again, with a row for each bar", name);
}

static bool unpack(GPtrArray *parts, GBytes *bytes, const char *name, const char *sheet,
                   gsize limit, GError **error)
{
    g_autoptr(SandboxOutcome) outcome = run(bytes, sheet, limit, error);
    g_autoptr(json_t) reply = outcome ? json_from_bytes(outcome->output, "", NULL) : NULL;
    return outcome && check_reply(outcome, reply, name, limit, error) &&
           add_parts(parts, reply, outcome->result, name, sheet, error);
}

static bool read_limit(gsize *limit, GError **error)
{
    double mib = 0;
    bool ok = config_read(LIMIT_SETTING, &mib, error);
    *limit = (gsize)mib * MIB;
    return ok;
}

GPtrArray *container_unpack(GBytes *bytes, const char *name, GError **error)
{
    gsize limit = 0;
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(part_free);
    return read_limit(&limit, error) && unpack(parts, bytes, name, NULL, limit, error)
               ? g_steal_pointer(&parts)
               : NULL;
}

GPtrArray *container_open(const char *path, const char *sheet, GError **error)
{
    gsize limit = 0;
    if (!read_limit(&limit, error))
        return NULL;
    const char *name = g_str_equal(path, "-") ? "standard input" : path;
    bool is_stream = container_is_stream(path);
    g_autoptr(GBytes) bytes = NULL;
    if ((is_stream || is_container_file(path)) &&
        !(bytes = is_stream ? read_stream(path, limit, error)
                            : file_read_advising(path, limit, AS_CSV, error)))
        return NULL;

    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(part_free);
    if (bytes && starts_container(bytes_text(bytes), (gssize)g_bytes_get_size(bytes)))
        return unpack(parts, bytes, name, sheet, limit, error) ? g_steal_pointer(&parts) : NULL;
    if (sheet && !refuse_sheet(name, sheet, parts, error))
        return NULL;
    Part plain = {g_strdup(name), g_strdup(""), g_steal_pointer(&bytes), false};
    g_ptr_array_add(parts, g_memdup2(&plain, sizeof plain));
    return g_steal_pointer(&parts);
}
