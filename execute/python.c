#include "execute/python.h"

#include <string.h>

#include "base/file.h"
#include "base/paths.h"

#define MOUNTS "python.mounts"

static GBytes *join_input(const json_t *job, GBytes *columns)
{
    g_autofree char *line = json_dumps(job, JSON_COMPACT | JSON_ENSURE_ASCII);
    guint64 length = strlen(line);
    GString *input = g_string_append(g_string_new_len((const char *)&length, sizeof length), line);
    if (columns)
        g_string_append_len(input, g_bytes_get_data(columns, NULL),
                            (gssize)g_bytes_get_size(columns));
    return g_string_free_to_bytes(input);
}

SandboxOutcome *python_run_job(const json_t *job, GBytes *columns, gsize max_result,
                               const Limits *limits, GError **error)
{
    g_auto(GStrv) mounts = sandbox_read_mounts(MOUNTS, error);
    if (!mounts)
        return NULL;
    const char *harness = SANDBOX_LIB "/harness/main.py";
    g_autoptr(GBytes) input = join_input(job, columns);
    SandboxJob sandbox_job = {
        /* No site packages, no bytecode written, UTF-8 whatever the locale. */
        .argv = (const char *[]){mounts[0], "-S", "-B", "-X", "utf8", harness, NULL},
        /* So that sets iterate in the same order on every run. */
        .environment = (const char *[]){"PYTHONHASHSEED=0", NULL},
        .parts = (const char *[]){"python", "harness", "engine", "seal.so", NULL},
        .mounts = MOUNTS,
        .input = input,
        .max_result = max_result,
        .limits = *limits,
        .is_batch = json_object_get(job, "variations") != NULL,
    };
    return sandbox_run(&sandbox_job, error);
}

SandboxOutcome *python_run_probe(const char *code, const Limits *limits, GError **error)
{
    g_autoptr(json_t) job = json_pack("{s:s, s:s}", "task", "probe", "code", code);
    if (!job)
        return error_null(error, ERROR_INPUT, "the code is not UTF-8\nsave it as UTF-8 text");
    SandboxOutcome *outcome = python_run_job(job, NULL, MIB, limits, error);
    g_autoptr(json_t) reply = outcome ? json_from_bytes(outcome->result, "", NULL) : NULL;
    Limit limit;
    if (outcome && limit_from_name(json_get_string(reply, "limit"), &limit)) {
        outcome->end = SANDBOX_HIT_LIMIT;
        outcome->limit = limit;
    }
    return outcome;
}

json_t *python_try_layers(GError **error)
{
    Limits limits = limits_default();
    g_autoptr(json_t) job = json_pack("{s:s}", "task", "layers");
    g_autoptr(SandboxOutcome) outcome = python_run_job(job, NULL, MIB, &limits, error);
    if (!outcome)
        return NULL;
    g_autoptr(json_t) reply = json_from_bytes(outcome->result, "", NULL);
    return json_incref(json_object_get(reply, "layers"))
               ?: error_null(error, ERROR_UNAVAILABLE, "the sandbox's probes did not finish\n%s",
                             bytes_text(outcome->errors));
}

json_t *python_versions(GError **error)
{
    g_autofree char *path = path_in_lib("versions");
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return error_null(error, ERROR_UNAVAILABLE,
                          "the Python runtime is incomplete: cannot read %s\nrun make again", path);

    json_t *versions = json_object();
    g_auto(GStrv) words = g_strsplit_set(g_strchomp(text), " \n", -1);
    for (char **word = words; word[0] && word[1]; word += 2)
        json_object_set_new(versions, word[0], json_string(word[1]));
    return versions;
}
