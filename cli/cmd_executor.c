#include <stdio.h>

#include "cli/command.h"
#include "cli/output.h"
#include "cli/runner_options.h"
#include "sandbox/kernel.h"
#include "web/executor/executor.h"

static SiteOptions site = {.is_for_programs = true};

static const GOptionEntry OPTIONS[] = {
    {"listen", 0, 0, G_OPTION_ARG_FILENAME, &site.listen, "Where to listen (" EXECUTOR_LISTEN ")",
     "HOST:PORT"},
    {"tls-cert", 0, 0, G_OPTION_ARG_FILENAME, &site.certificate,
     "Serve HTTPS with this PEM certificate chain", "FILE"},
    {"tls-key", 0, 0, G_OPTION_ARG_FILENAME, &site.key, "Its private key", "FILE"},
    {NULL},
};

static void announce(const json_t *facts)
{
    if (!output_if_json(facts))
        output_text("rbi is taking backtests at %s, %d at a time\n%s\n",
                    json_get_string(facts, "url"), (int)json_get_integer(facts, "slots"),
                    kernel_describe(kernel_in_use()));
    fflush(stdout);
}

static int executor_main(GStrv arguments, GError **error)
{
    g_auto(GStrv) words = command_parse(arguments, FLAGS(OPTIONS, RUNNER_OPTIONS), 0, 0, error);
    site.listen = site.listen ?: EXECUTOR_LISTEN;
    RunnerOptions options;
    return words && runner_options_read(&options, error) &&
                   executor_run(&site, &options, announce, error)
               ? 0
               : ERROR_INPUT;
}

const Command cmd_executor = {
    .name = "executor",
    .rank = 111,
    .usage = "[--listen HOST:PORT] [OPTION...]",
    .summary = "Run another machine's backtests, over HTTP",
    .details =
        "It needs no key, database or shared disk, and runs its own safety check on all code.\n"
        "It does not start without a secret, which its callers need too:\n\n"
        "  export RBI_EXECUTOR_SECRET=...    # from: openssl rand -hex 32\n"
        "  rbi executor --listen 0.0.0.0:8751 --tls-cert chain.pem --tls-key key.pem\n"
        "  RBI_EXECUTOR=https://runner.example.com:8751 rbi run ...\n",
    .main = executor_main,
};
