/* run-confined FILE.py: runs any Python file in the production sandbox, without the gate, and
 * passes on its output and exit status. It shows that the sandbox holds alone. Never installed. */
#include <stdio.h>
#include <unistd.h>

#include "base/config.h"
#include "base/file.h"
#include "execute/harness/python.h"
#include "market/providers/provider.h"

static SandboxOutcome *run_probe(const char *code, const Limits *limits, GError **error)
{
    g_autoptr(json_t) job = json_pack("{s:s, s:s}", "task", "probe", "code", code);
    if (!job)
        return error_null(error, ERROR_INPUT, "the code is not UTF-8\nsave it as UTF-8 text");
    SandboxOutcome *outcome = python_run_task(job, limits, error);
    g_autoptr(json_t) reply = outcome ? json_from_bytes(outcome->result, "", NULL) : NULL;
    Limit limit;
    if (outcome && limit_from_name(json_get_string(reply, "limit"), &limit)) {
        outcome->end = SANDBOX_HIT_LIMIT;
        outcome->limit = limit;
    }
    return outcome;
}

static int run(const char *path, GError **error)
{
    Limits limits;
    if (!config_load(provider_key_settings(), error) || !limits_from_settings(&limits, 0, error))
        return -1;
    g_autoptr(GBytes) code = file_read(path, 16 * MIB, error);
    g_autoptr(SandboxOutcome) outcome = code ? run_probe(bytes_text(code), &limits, error) : NULL;
    if (!outcome)
        return -1;

    fd_write_all(STDOUT_FILENO, bytes_text(outcome->output), g_bytes_get_size(outcome->output));
    fd_write_all(STDERR_FILENO, bytes_text(outcome->errors), g_bytes_get_size(outcome->errors));
    if (outcome->end == SANDBOX_HIT_LIMIT)
        limit_error(&limits, outcome->limit, error);
    if (outcome->end == SANDBOX_RESULT_TOO_LARGE)
        error_set(error, ERROR_STRATEGY, "the result is too large");
    return outcome->status;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: run-confined FILE.py\n", stderr);
        return ERROR_INPUT;
    }
    g_autoptr(GError) error = NULL;
    int status = run(argv[1], &error);
    if (error)
        fprintf(stderr, "run-confined: %s\n", error->message);
    return error ? error->code : status;
}
