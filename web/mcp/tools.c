#include "web/mcp/tools.h"

#include <string.h>

#include "base/request_limits.h"
#include "base/text.h"
#include "market/data/load.h"
#include "web/api/field_schemas.h"
#include "web/api/routes.h"
#include "web/mcp/abridge.h"
#include "web/mcp/actions.h"

#define LONGEST_PATH 1000
#define IN_FOLDER "in the folder that the person gave rbi; list_files shows them"

// clang-format off
#define FIELDS(...) (const Setting[]){__VA_ARGS__, {NULL}}

static const Setting RUN_FIELD = {"run", TEXT_UP_TO(40), .is_required = true, .help = "The run's ID"};
static const Setting PAGE_FIELD = {"page", WHOLE_NUMBER(1, 1e6), .by_default = "1", .help = "Of a long answer"};
static const Setting FILE_FIELDS[] = {
    {"file", TEXT_UP_TO(LONGEST_PATH), .help = "A file " IN_FOLDER},
    {NULL},
};

/* None approves or deletes, and none makes a schedule, whose webhook is a way out. */
static const Tool TOOLS[] = {
    {"read_guide", READS | IS_OURS, NULL, read_guide,
     .about = "How to write code that rbi accepts, and the spec of a source. Read it before you write either.",
     .fields = {FIELDS({"topic", TEXT_UP_TO(20), CHOICES(WORD("strategy"), WORD("portfolio"), WORD("spec")),
                        .by_default = "strategy",
                        .help = "One instrument, several, or the rules and claims of a paper"})}},
    {"list_data", READS, "listData", NULL,
     .about = "The stored prices and the samples, with their dates, and the providers that rbi can fetch from.",
     .abridge = abridge_data},
    {"list_files", READS, NULL, list_files,
     .about = "The files in the folder that the person gave rbi. No other file can be named.",
     .fields = {FIELDS({"folder", TEXT_UP_TO(LONGEST_PATH), .help = "A folder inside it"})}},
    {"add_data", REPLACES | FETCHES, "putData", add_file,
     .about = "Upload a file of prices or rates under a name, which runs then take as `data` or `universe`. "
              "It replaces any data of that name. It reads CSV, workbooks, JSON, Parquet and archives, and "
              "works out their form, so give an option only if an error asks for it.",
     .fields = {FIELDS({"name", TEXT_UP_TO(64), .is_required = true, .help = "Such as spy"},
                       {"file", TEXT_UP_TO(LONGEST_PATH), .is_required = true, .help = "A file " IN_FOLDER})},
     .abridge = abridge_messages},
    {"read_source", READS | FETCHES, NULL, read_source,
     .about = "The text of a paper, a web article or a video, without what a reader would not see. "
              "Give one of file, url, youtube and pdf_url.",
     .fields = {FILE_FIELDS}, .borrows = "submit", .only = "url youtube pdf_url language"},
    {"verify_code", READS, NULL, verify_code,
     .about = "Check code against rbi's allowlist, without running it. This needs no approval, and is no trial.",
     .fields = {FILE_FIELDS}, .borrows = "submit", .only = "code", .abridge = abridge_messages},
    {"submit", GIVES_RUN | FETCHES, "submit", submit_for_assistant,
     .about = "Start a backtest, which counts as a trial. Give your `code` and `data`, or a script as `file`. "
              "To test a source's claims, give the source (file, url, youtube, pdf_url or text) with your "
              "`code` and `spec`. A source without code goes to rbi's own model, if it has one.",
     .fields = {FILE_FIELDS,
                FIELDS({"spec", SETTING_PARAMS, 0, MOST_PARAMS,
                        .help = "The source's rules, terms and claims; see the topic spec of read_guide"})}},
    {"get_run", READS | GIVES_RUN, "showRun", NULL,
     .about = "A run's status, and its verdict, figures and latest sweep. While the run works, this waits a "
              "short time for it.",
     .borrows = "reviewRun"},
    {"list_runs", READS, "listRuns", NULL, .about = "Earlier runs, with their verdicts and main figures.",
     .abridge = abridge_runs},
    {"get_code", READS, "reviewRun", NULL, .about = "A run's code and rules, as the person sees them to approve.",
     .abridge = abridge_review},
    {"export", READS, "exportRun", NULL,
     .about = "A result's trades, equity or weights as CSV, or its code as a script that runs without rbi."},
    {"rerun", GIVES_RUN | FETCHES, "rerunRun", NULL,
     .about = "Test a run's code on other data, parameters or costs. Approved code needs no new approval. "
              "Other parameters, dates or bars count as a trial."},
    {"revise", GIVES_RUN | FETCHES, "reviseRun", revise_for_assistant,
     .about = "Test changed code on a run's data and settings, as a new linked run. It needs a new approval, "
              "counts as a trial, and is not compared with the source's claims.",
     .only = "code text result"},
    {"sweep", GIVES_RUN | FETCHES, "sweepRun", NULL,
     .about = "Pick a finished run's parameters on earlier bars, and judge them on later ones. Each "
              "combination counts as a trial. It needs no new approval.",
     .only = "params result data universe"},
    {"resume", GIVES_RUN | FETCHES, "resumeRun", NULL,
     .about = "Go on with a run that failed, was cancelled, or lacked its data.",
     .only = "data universe with"},
    {"cancel", GIVES_RUN | REPLACES, "cancelRun", stop_run, .about = "Stop a run or its sweep."},
    {NULL},
};
// clang-format on

const Tool *tool_find(const char *name)
{
    for (const Tool *tool = TOOLS; tool->name; tool++)
        if (g_str_equal(tool->name, name))
            return tool;
    return NULL;
}

static void add_rows(GArray *rows, const Setting *const *tables, const char *only)
{
    g_auto(GStrv) names = g_strsplit(only ?: "", " ", -1);
    for (; *tables; tables++)
        for (const Setting *row = *tables; row->name && *tables != APPROVE_SETTINGS; row++)
            if (!only || g_strv_contains((const char *const *)names, row->name))
                g_array_append_vals(rows, row, 1);
}

/* Returns a table of Setting. */
static GArray *list_fields(const Tool *tool)
{
    GArray *rows = g_array_new(TRUE, TRUE, sizeof(Setting));
    if (tool->route && strstr(route_named(tool->route)->pattern, "{run}"))
        g_array_append_vals(rows, &RUN_FIELD, 1);
    add_rows(rows, tool->fields, NULL);
    if (tool->borrows || tool->route)
        add_rows(rows, route_named(tool->borrows ?: tool->route)->fields, tool->only);
    if (tool->traits & READS)
        g_array_append_vals(rows, &PAGE_FIELD, 1);
    return rows;
}

#define TABLES(rows) ((const Setting *[]){&g_array_index(rows, Setting, 0), NULL})

json_t *tools_describe(void)
{
    json_t *tools = json_array();
    for (const Tool *tool = TOOLS; tool->name; tool++) {
        g_autoptr(GArray) rows = list_fields(tool);
        json_array_append_new(
            tools, json_pack("{s:s, s:s, s:o, s:{s:b, s:b, s:b}}", "name", tool->name,
                             "description", tool->about, "inputSchema", fields_schema(TABLES(rows)),
                             "annotations", "readOnlyHint", tool->traits & READS, "destructiveHint",
                             tool->traits & REPLACES, "openWorldHint", tool->traits & FETCHES));
    }
    return tools;
}

/* With `has_data`, a spec is read at once, by a child that opens no path. Without, it is stored for
 * later, when the person's own `rbi approve` would take an unknown one for a path. */
static bool check_spec(const Setting *row, const json_t *value, bool has_data, GError **error)
{
    const char *text = json_string_value(value);
    if (text && strchr(row->form, '=') && strchr(text, '='))
        text = strchr(text, '=') + 1;
    if (!text || g_str_equal(text, SETTING_NONE) || market_kind(text) != SPEC_FILE ||
        (has_data && !strchr(text, '/')) ||
        (row->kind == SETTING_NUMBER_OR_RATES &&
         g_regex_match_simple("^-?[\\d.]+ *(%|bp)?$", text, 0, 0)))
        return true;
    return error_set(
        error, ERROR_INPUT,
        "\"%s\" in \"%s\" is no stored name, sample or provider, and rbi takes no path\n"
        "upload a file with add_data, and give its name%s",
        EXCERPT(text, 100), row->name,
        has_data ? "" : "; for a column or a symbol, give \"data\" or \"universe\" too");
}

static bool check_specs(const Setting *rows, const json_t *input, GError **error)
{
    bool has_data = json_object_get(input, "data") || json_object_get(input, "universe") ||
                    json_object_get(input, "name");
    for (const Setting *row = rows; row->name; row++) {
        const json_t *value = json_object_get(input, row->name);
        if (!row->form || !strstr(row->form, "SPEC"))
            continue;
        if (!check_spec(row, value, has_data, error))
            return false;
        FOR_EACH_ITEM (item, value)
            if (!check_spec(row, item, has_data, error))
                return false;
    }
    return true;
}

/* Models often write one item of a list without its brackets. */
static void wrap_lone_items(const Setting *rows, json_t *input)
{
    for (const Setting *row = rows; row->name; row++)
        if (row->kind == SETTING_TEXTS && json_get_string(input, row->name))
            json_object_set_new(input, row->name,
                                json_pack("[O]", json_object_get(input, row->name)));
}

json_t *tool_read_arguments(const Tool *tool, const json_t *arguments, GError **error)
{
    g_autoptr(GArray) rows = list_fields(tool);
    g_autoptr(json_t) given = json_deep_copy(arguments), input = json_object();
    wrap_lone_items(*TABLES(rows), given);
    return fields_add_object(input, given, error) && fields_check(TABLES(rows), input, error) &&
                   (tool->traits & READS || check_specs(*TABLES(rows), input, error))
               ? g_steal_pointer(&input)
               : NULL;
}
