#include <errno.h>
#include <signal.h>
#include <stdio.h>

#include "base/config.h"
#include "base/message.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/complete.h"
#include "cli/output.h"
#include "execute/harness/python.h"
#include "market/providers/provider.h"

static int report(const char *stage, const GError *error)
{
    if (output_is_json()) {
        g_autoptr(json_t) document = json_pack(
            "{s:o}", "error", message_put(json_pack("{s:s}", "stage", stage), error->message));
        output_json(document);
    }
    return output_error(error);
}

static int print_version(void)
{
    g_autoptr(GError) error = NULL;
    json_t *runtime = python_versions(&error);
    g_autoptr(json_t) document =
        json_pack("{s:s, s:o?}", "version", RBI_VERSION, "runtime", runtime);
    if (output_is_json()) {
        output_json(document);
    } else {
        output_text("rbi %s\n", RBI_VERSION);
        FOR_EACH_MEMBER (name, version, runtime)
            output_text("%s %s\n", name, json_string_value(version));
    }
    if (error)
        output_message(STYLE_WARNING, "warning:", error->message);
    return 0;
}

static bool is_help(const char *word)
{
    return g_str_equal(word, "help") || g_str_equal(word, "--help") || g_str_equal(word, "-h");
}

static int run_command(GStrv arguments)
{
    g_autoptr(GError) error = NULL;
    const Command *command = command_find(arguments[0]);
    if (!command) {
        error_set(&error, ERROR_INPUT, "there is no command \"%s\"\nrbi --help lists them",
                  EXCERPT(arguments[0], 40));
        return report("usage", error);
    }
    if (!config_load(provider_key_settings(), &error))
        return report("config", error);
    int status = command->main(arguments, &error);
    return error ? report(command->name, error) : status;
}

static int dispatch(GStrv arguments)
{
    if (arguments[0] && g_str_equal(arguments[0], "--version"))
        return print_version();
    if (arguments[0] && !is_help(arguments[0]))
        return run_command(arguments);
    if (arguments[0] && arguments[1] && command_find(arguments[1])) {
        char flag[] = "--help";
        return run_command((char *[]){arguments[1], flag, NULL});
    }
    commands_print_help();
    return arguments[0] ? 0 : ERROR_INPUT;
}

int main(int argc, char **argv)
{
    /* A parent that ignores SIGCHLD would pass that on, and children's statuses would be lost. */
    signal(SIGCHLD, SIG_DFL);

    /* The words are a line that is being typed, so a --json among them is not meant for us. */
    if (argc > 2 && g_str_equal(argv[1], "--complete"))
        return complete_print(argv + 2);

    /* Before parsing, so that bad usage is reported as JSON too. */
    for (int i = 1; i < argc; i++)
        if (g_str_equal(argv[i], "--json"))
            output_use_json();
    bool json_comes_first = argc > 1 && g_str_equal(argv[1], "--json");

    int status = dispatch(argv + MIN(argc, 1) + json_comes_first);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    fprintf(stderr, "rbi: cannot write the output: %s\n", g_strerror(errno));
    return ERROR_UNAVAILABLE;
}
