#include "web/mcp/actions.h"

#include <string.h>

#include "generate/prompt.h"
#include "generate/spec.h"
#include "jobs/queue/job.h"
#include "market/providers/offers.h"
#include "pipeline/run/notebook.h"
#include "verify/gate.h"
#include "web/api/handlers.h"
#include "web/mcp/folder.h"
#include "web/mcp/work.h"
#include "web/work/child.h"

#define FENCE "``````````" /* longer than any that code would hold */
#define TYPE_TEXT "text/plain"

extern const char web_mcp_guide_code_txt[], web_mcp_guide_spec_txt[];

static bool approves_by_policy;

void actions_approve_by_policy(bool approves)
{
    approves_by_policy = approves;
}

bool read_guide(Request *request, GError **error)
{
    const char *topic = json_get_string(request->input, "topic") ?: "strategy";
    if (!g_strv_contains((const char *[]){"strategy", "portfolio", "spec", NULL}, topic))
        return error_set(error, ERROR_INPUT,
                         "the guide has no such topic\ngive strategy, portfolio or spec");
    g_autofree char *allowlist = gate_describe_allowlist(),
                    *symbols = g_strchomp(offers_describe_symbols());
    Brief brief = {allowlist, g_str_equal(topic, "portfolio"), .symbols = symbols};
    return reply_text(
        request, MHD_HTTP_OK, TYPE_TEXT,
        prompt_fill(g_str_equal(topic, "spec") ? web_mcp_guide_spec_txt : web_mcp_guide_code_txt,
                    "", &brief));
}

bool list_files(Request *request, GError **error)
{
    char *list = folder_list(json_get_string(request->input, "folder") ?: "", error);
    return list && reply_text(request, MHD_HTTP_OK, TYPE_TEXT, list);
}

/* From here on it is an upload, and no path goes further. */
static bool take_file(Request *request, GError **error)
{
    g_autofree char *name = g_strdup(json_get_string(request->input, "file"));
    json_object_del(request->input, "file");
    return !name || folder_upload(name, request, error);
}

bool add_file(Request *request, GError **error)
{
    return take_file(request, error) && put_data(request, error);
}

/* Has a child do the task `name` on the one source, which must have `key`. The readers have time
 * limits of their own, and a scan needs longer than a request of the service may take. */
static json_t *examine(Request *request, const char *name, const char *key, const char *advice,
                       GError **error)
{
    bool has_one = json_object_size(request->input) > 0;
    g_autoptr(json_t) input = NULL;
    if (has_one && (!take_file(request, error) || !(input = describe_source(request, error))))
        return NULL;
    if (!json_object_get(input, key))
        return error_null(error, ERROR_INPUT, "%s", advice);
    json_object_set_new(input, "folder", json_string_nocheck(request->upload.folder));
    return child_ask(&(Task){name, LOCAL_ACCOUNT, input, .seconds = G_MAXDOUBLE}, error);
}

bool read_source(Request *request, GError **error)
{
    g_autoptr(json_t) read =
        examine(request, "ingest", "source",
                "there is no paper, article or video to read\n"
                "give one of file, url, youtube and pdf_url; a script goes to verify_code",
                error);
    if (!read)
        return false;
    GString *text = g_string_new(NULL);
    FOR_EACH_ITEM (warning, json_object_get(read, "warnings"))
        g_string_append_printf(text, "Warning: %s\n\n", json_get_string(warning, "message"));
    g_string_append(text, json_get_string(read, "text"));
    return reply_text(request, MHD_HTTP_OK, TYPE_TEXT, g_string_free(text, FALSE));
}

bool verify_code(Request *request, GError **error)
{
    json_t *verdict = examine(
        request, "verify", "code_path",
        "there is no code to check\ngive code, or a file that ends in .py or .ipynb", error);
    return verdict && reply_json(request, MHD_HTTP_OK, verdict);
}

static bool has_words(const Request *request)
{
    const char *file = request->upload.name;
    for (const char *const *key = (const char *[]){"text", "url", "youtube", "pdf_url", NULL}; *key;
         key++)
        if (json_object_get(request->input, *key))
            return true;
    return file && !name_is_of_code(file);
}

static bool check_model(GError **error)
{
    return has_model() ||
           error_set(error, ERROR_INPUT,
                     "rbi has no model of its own to write the code\n"
                     "read read_guide, write the code yourself, and give it as \"code\"");
}

/* The assistant stands in for the model, so its work takes the form of a model's answer. */
static bool make_response(json_t *input, GError **error)
{
    const json_t *spec = json_object_get(input, "spec");
    g_autofree char *form = json_dumps(spec, JSON_INDENT(1) | JSON_REAL_PRECISION(15));
    g_autoptr(Warnings) unchecked = warnings_new();
    g_autoptr(Spec) parsed = form ? spec_parse(form, "", unchecked) : NULL;
    if (parsed && !parsed->form)
        return error_set(error, ERROR_INPUT,
                         "the spec lacks its \"entry\" or \"exit\" rules\n"
                         "write it as the topic spec of read_guide says");
    g_autofree char *answer =
        g_strconcat(form ? "```json\n" : "", form ?: "", form ? "\n```\n\n" : "", FENCE "python\n",
                    json_get_string(input, "code"), "\n" FENCE "\n", NULL);
    json_object_set_new(input, "response", json_string(answer));
    json_object_del(input, "code");
    return true;
}

static void set_policy(Request *request)
{
    json_object_set_new(request->input, "approve", json_boolean(approves_by_policy));
}

bool submit_for_assistant(Request *request, GError **error)
{
    if (!take_file(request, error))
        return false;
    bool has_code = json_object_get(request->input, "code"), has_source = has_words(request);
    if (json_object_get(request->input, "spec") && !(has_code && has_source))
        return error_set(error, ERROR_INPUT,
                         "a spec goes with a source and your code for it\n"
                         "give both of those too, or leave it out");
    set_policy(request);
    return (!has_source ||
            (has_code ? make_response(request->input, error) : check_model(error))) &&
           submit(request, error);
}

bool revise_for_assistant(Request *request, GError **error)
{
    set_policy(request);
    return (!json_object_get(request->input, "text") || check_model(error)) &&
           revise_run(request, error);
}

bool stop_run(Request *request, GError **error)
{
    work_withdraw(request->subject);
    return job_cancel_run(request->subject, error) && show_run(request, error);
}
