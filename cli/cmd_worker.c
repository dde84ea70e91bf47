#include <stdio.h>

#include "cli/command.h"
#include "cli/output.h"
#include "cli/runner_options.h"
#include "jobs/fleet/worker.h"
#include "sandbox/kernel.h"

static void announce(const json_t *facts)
{
    if (!output_if_json(facts))
        output_text("rbi is taking backtests from Redis at %s, %d at a time\n%s\n",
                    json_get_string(facts, "queue"), (int)json_get_integer(facts, "slots"),
                    kernel_describe(kernel_in_use()));
    fflush(stdout);
}

static int worker_main(GStrv arguments, GError **error)
{
    g_auto(GStrv) words =
        command_parse(arguments, (const GOptionEntry *[]){RUNNER_OPTIONS, NULL}, 0, 0, error);
    RunnerOptions options;
    return words && runner_options_read(&options, error) && worker_run(&options, announce, error)
               ? 0
               : ERROR_INPUT;
}

const Command cmd_worker = {
    .name = "worker",
    .rank = 110,
    .usage = "[--slots N] [--name NAME]",
    .summary = "Run other machines' backtests, from a Redis queue",
    .details =
        "It needs no key, database or shared disk, and runs its own safety check on all code.\n"
        "Give it and its callers the same queue:\n\n"
        "  export RBI_QUEUE=rediss://queue.example.com:6379 RBI_QUEUE_PASSWORD=...\n"
        "  rbi worker    # on each machine that runs strategies\n"
        "  rbi serve     # or run, sweep, batch\n",
    .main = worker_main,
};
