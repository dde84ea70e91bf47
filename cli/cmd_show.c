#include "base/file.h"
#include "cli/command.h"
#include "cli/output.h"
#include "cli/run_view.h"
#include "cli/sweep_view.h"
#include "pipeline/backtest/sweeps.h"
#include "pipeline/export/export.h"
#include "pipeline/pipeline.h"
#include "pipeline/run/document.h"
#include "pipeline/run/files.h"
#include "pipeline/run/provenance.h"
#include "pipeline/sweep.h"

static gboolean with_provenance;
static char *result_number;

static const GOptionEntry OPTIONS[] = {
    {"result", 0, 0, G_OPTION_ARG_FILENAME, &result_number, "Only the Nth result, in full", "N"},
    {"provenance", 0, 0, G_OPTION_ARG_NONE, &with_provenance,
     "Check that no file of the run has changed, from source to results", NULL},
    {NULL},
};

static void print_head(const Run *run, const json_t *document)
{
    const json_t *approval = json_object_get(document, "approval");
    output_styled(STYLE_BOLD, "%s\n", json_get_string(document, "title") ?: "");
    output_text("Started %.19sZ", json_get_string(document, "created"));
    bool is_unread = json_says(approval, "method", "policy");
    if (approval)
        output_text("; code %.12s, %s %s %s", json_get_string(approval, "code_sha256"),
                    json_get_string(approval, "decision"), is_unread ? "without" : "by",
                    is_unread ? "a review" : json_get_string(approval, "method"));
    output_text("\n");
    g_autoptr(GBytes) spec = run_read(run, FILE_SPEC, NULL);
    if (spec)
        output_text("\n%s", bytes_text(spec));
}

static void print_end(const Run *run, const json_t *document)
{
    const json_t *error = json_object_get(document, "error");
    if (error)
        output_text("It stopped at %s: %s\n", json_get_string(error, "stage"),
                    json_get_string(error, "message"));
    if (json_says(document, "status", "awaiting_approval"))
        output_text("Review its code with: rbi approve %s\n", run->id);
}

static void print_provenance(const json_t *provenance)
{
    FOR_EACH_ITEM (step, json_object_get(provenance, "steps")) {
        const char *state = json_get_string(step, "state");
        output_styled(g_str_equal(state, "ok") ? STYLE_GOOD : STYLE_BAD, "%-11s", state);
        output_text("%-9s %-12.12s  %s\n", json_get_string(step, "stage"),
                    json_get_string(step, "sha256") ?: "", json_get_string(step, "item"));
    }
}

static int show_provenance(const Run *run, json_t *document)
{
    json_t *provenance = provenance_check(run);
    json_object_set_new(document, "provenance", provenance);
    if (!output_if_json(document))
        print_provenance(provenance);
    if (json_get_flag(provenance, "intact")) {
        output_text("\nEvery hash matches.\n");
        return 0;
    }
    output_message(STYLE_BAD, "rbi:",
                   "the run has changed since rbi wrote it\n"
                   "restore what is not ok, or start a new run");
    return ERROR_INPUT;
}

static int show_result(json_t *document, GError **error)
{
    g_autoptr(Result) result = export_choose_result(document, result_number, error);
    if (!result)
        return ERROR_INPUT;
    json_object_set_new(document, "results", json_pack("[O]", result->as_read));
    if (!output_if_json(document))
        print_result(result);
    return 0;
}

static int show_main(GStrv arguments, GError **error)
{
    g_auto(GStrv) words = command_parse(arguments, FLAGS(OPTIONS), 1, 1, error);
    g_autoptr(Run) run = words ? pipeline_open(words[0], RUN_READ, error) : NULL;
    if (!run)
        return ERROR_INPUT;
    g_autoptr(json_t) document = run_document(run);
    if (with_provenance)
        return show_provenance(run, document);
    if (result_number)
        return show_result(document, error);
    if (output_is_json()) {
        output_json(document);
        return 0;
    }
    print_head(run, document);
    print_run(run, document, 0);
    g_autoptr(json_t) sweeps = sweeps_of(run);
    FOR_EACH_ITEM (sweep, sweeps)
        print_sweep(run, sweep);
    g_autoptr(json_t) stopped = run_is_active(run) ? NULL : sweep_unfinished(run);
    if (stopped)
        output_text("\nA sweep was stopped; continue with: rbi resume %s\n", run->id);
    print_end(run, document);
    return 0;
}

const Command cmd_show = {
    .name = "show",
    .rank = 50,
    .usage = "RUN [--result N] [--provenance]",
    .summary = "Print a run's rules, results and verdicts",
    .details = "RUN is an ID, or \"last\". With --provenance, a broken chain exits 2.\n",
    .main = show_main,
};
