#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "base/secrets.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/output.h"
#include "pipeline/export/export.h"
#include "pipeline/pipeline.h"
#include "pipeline/run/document.h"

static char *format, *output_path, *result_number;

static const GOptionEntry OPTIONS[] = {
    {"format", 0, 0, G_OPTION_ARG_FILENAME, &format, "What to write (csv)",
     "csv|json|trades|equity|weights|script"},
    {"result", 0, 0, G_OPTION_ARG_FILENAME, &result_number, "Only the run's Nth result", "N"},
    {"output", 0, 0, G_OPTION_ARG_FILENAME, &output_path, "Write to this file", "FILE"},
    {NULL},
};

static bool is_of_one_result(void)
{
    return g_strv_contains((const char *[]){"trades", "equity", "weights", "script", NULL}, format);
}

static bool check_usage(const char *id, GError **error)
{
    if (!is_of_one_result() && !g_str_equal(format, "csv") && !g_str_equal(format, "json"))
        return error_set(
            error, ERROR_INPUT,
            "--format is \"%s\"\ngive one of: csv, json, trades, equity, weights, script",
            EXCERPT(format, 40));
    if (!id && (is_of_one_result() || result_number))
        return error_set(error, ERROR_INPUT, "%s %s is for one run\ngive its ID, or \"last\"",
                         result_number ? "the flag" : "--format",
                         result_number ? "--result" : format);
    return true;
}

static GBytes *export_runs(json_t *runs)
{
    g_autoptr(json_t) document = json_pack("{s:O}", "runs", runs);
    return g_str_equal(format, "json") ? json_to_bytes(document) : export_results_csv(runs);
}

static GBytes *export_all(GError **error)
{
    g_autoptr(json_t) runs = pipeline_list(-1, error);
    return runs ? export_runs(runs) : NULL;
}

static GBytes *export_one(const char *id, GError **error)
{
    g_autoptr(Run) run = pipeline_open(id, RUN_READ, error);
    if (!run)
        return NULL;
    g_autoptr(json_t) document = run_document(run), runs = json_pack("[O]", document);
    if (!is_of_one_result() && !result_number)
        return export_runs(runs);
    g_autoptr(Result) result = export_choose_result(document, result_number, error);
    if (!result)
        return NULL;
    if (g_str_equal(format, "script"))
        return export_script(run, result, error);
    if (is_of_one_result())
        return export_ledger_csv(run, result, format, error);
    json_object_set_new(document, "results", json_pack("[O]", result->as_read));
    return export_runs(runs);
}

static void print_content(GBytes *content)
{
    if (output_is_json() && !g_str_equal(format, "json")) {
        g_autoptr(json_t) document =
            json_pack("{s:s, s:s}", "format", format, "content", bytes_text(content));
        output_json(document);
    } else if (isatty(STDOUT_FILENO) && !output_is_json()) {
        output_text("%s", bytes_text(content));
    } else {
        fputs(bytes_text(content), stdout); /* cleaning could change a string in the code */
    }
}

static void print_path(void)
{
    g_autofree char *path = g_canonicalize_filename(output_path, NULL);
    g_autoptr(json_t) document = json_pack("{s:o}", "export", json_clean_string(path));
    if (!output_if_json(document))
        output_message(STYLE_DIM, "Wrote", path);
}

static int export_main(GStrv arguments, GError **error)
{
    g_auto(GStrv) words = command_parse(arguments, FLAGS(OPTIONS), 0, 1, error);
    format = format ?: g_strdup(output_is_json() && !output_path ? "json" : "csv");
    if (!words || !check_usage(words[0], error))
        return ERROR_INPUT;
    g_autoptr(GBytes) raw = words[0] ? export_one(words[0], error) : export_all(error);
    if (!raw)
        return ERROR_INPUT;
    g_autoptr(GBytes) content = secrets_masked(raw);
    if (!output_path || g_str_equal(output_path, "-"))
        print_content(content);
    else if (export_save(output_path, content, error))
        print_path();
    return 0;
}

const Command cmd_export = {
    .name = "export",
    .rank = 64,
    .usage = "[RUN] [--format FORMAT] [--result N] [--output FILE]",
    .summary = "Write results as CSV or JSON, or a strategy as a script",
    .details =
        "csv has one row for each result, of RUN or of all runs, and json has the runs in full.\n"
        "trades, equity and a portfolio's weights are CSV too. script runs without rbi.\n"
        "Those four are of RUN's latest result, unless --result names another.\n\n"
        "  rbi export > results.csv\n"
        "  rbi export last --format script --output strategy.py\n",
    .main = export_main,
};
