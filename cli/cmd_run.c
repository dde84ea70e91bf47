#include "cli/advance.h"
#include "cli/command.h"
#include "cli/flags.h"
#include "cli/source_options.h"

static char *code_path, *response_path;

static const GOptionEntry OPTIONS[] = {
    {"code", 0, 0, G_OPTION_ARG_FILENAME, &code_path,
     "A ready script or notebook; no model is needed", "FILE"},
    {"response", 0, 0, G_OPTION_ARG_FILENAME, &response_path,
     "Use a saved answer in this file, and call no model", "FILE"},
    {NULL},
};

static bool check_sources(GError **error)
{
    if (source_options_count() + (code_path != NULL) != 1)
        return error_set(error, ERROR_INPUT,
                         "a run needs exactly one source\n"
                         "give one of --pdf, --url, --youtube, --text, --file or --code");
    if (code_path && response_path)
        return error_set(error, ERROR_INPUT,
                         "--code and --response both give the code\nleave out --response");
    return true;
}

static int run_main(GStrv arguments, GError **error)
{
    g_auto(GStrv) words =
        command_parse(arguments,
                      FLAGS(SOURCE_OPTIONS, flags_of(LANGUAGE_SETTINGS), OPTIONS,
                            flags_of(APPROVE_SETTINGS), flags_of(REPAIR_SETTINGS), BACKTEST_FLAGS),
                      0, 0, error);
    if (!words || !check_sources(error))
        return ERROR_INPUT;
    g_autoptr(json_t) source = code_path ? NULL : source_options_to_json(error);
    g_autoptr(json_t) request = code_path || source ? flags_request(error) : NULL;
    if (!request)
        return ERROR_INPUT;

    Submission submission = {source, code_path, response_path, .request = request};
    return submit_and_advance(&submission, error);
}

const Command cmd_run = {
    .name = "run",
    .rank = 10,
    .usage = "SOURCE [OPTION...]",
    .summary = "Backtest a paper, a video, an idea or a script",
    .details = "SOURCE is one of --pdf, --url, --youtube, --text, --file and --code.\n"
               "SPEC is a price file, a name saved with rbi data add, or a provider's symbol such\n"
               "as binance:BTCUSDT:1d; rbi data list shows them. Defaults are in brackets.\n\n"
               "  rbi run --pdf paper.pdf --data prices.csv\n"
               "  rbi run --text \"Buy when RSI(2) is under 10; sell when it is over 70\"\n"
               "  rbi run --code strategy.py --param period=50 --approve --json\n",
    .main = run_main,
};
