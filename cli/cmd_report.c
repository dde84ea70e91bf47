#include <stdio.h>

#include "base/file.h"
#include "cli/command.h"
#include "cli/output.h"
#include "pipeline/export/export.h"
#include "pipeline/pipeline.h"
#include "web/report.h"

static char *output_path, *result_number;

static const GOptionEntry OPTIONS[] = {
    {"output", 0, 0, G_OPTION_ARG_FILENAME, &output_path,
     "Write to this file, or to standard output for -", "FILE"},
    {"result", 0, 0, G_OPTION_ARG_FILENAME, &result_number,
     "Open on the run's Nth result, not its latest", "N"},
    {NULL},
};

static bool save_page(const Run *run, GBytes *page, GError **error)
{
    g_autofree char *usual = g_strconcat("rbi-report-", run->id, ".html", NULL);
    if (!export_save(output_path ?: usual, page, error))
        return false;
    g_autofree char *path = g_canonicalize_filename(output_path ?: usual, NULL);
    g_autoptr(json_t) document = json_pack("{s:o}", "report", json_clean_string(path));
    if (!output_if_json(document))
        output_text("The report is in %s\n", path);
    return true;
}

static int report_main(GStrv arguments, GError **error)
{
    g_auto(GStrv) words = command_parse(arguments, FLAGS(OPTIONS), 1, 1, error);
    bool to_stdout = g_strcmp0(output_path, "-") == 0;
    if (words && to_stdout && output_is_json()) {
        error_set(error, ERROR_INPUT,
                  "--json and --output - both want standard output\ngive --output a file");
        return ERROR_INPUT;
    }
    g_autoptr(Run) run = words ? pipeline_open(words[0], RUN_READ, error) : NULL;
    g_autoptr(GBytes) page = run ? report_page(run, result_number, error) : NULL;
    if (!page)
        return ERROR_INPUT;
    if (!to_stdout)
        return save_page(run, page, error) ? 0 : ERROR_UNAVAILABLE;
    fputs(bytes_text(page), stdout);
    return 0;
}

const Command cmd_report = {
    .name = "report",
    .rank = 62,
    .usage = "RUN [--output FILE] [--result N]",
    .summary = "Write a run as one HTML page, with its verdict and charts",
    .details =
        "RUN is an ID, or \"last\". The page works offline, and is rbi-report-ID.html unless\n"
        "--output names another file.\n",
    .main = report_main,
};
