/* New runs. The pipeline would take any location for a path, so only a link, the words themselves
 * or the request's own upload ever becomes one. */
#include <string.h>

#include "base/http.h"
#include "base/message.h"
#include "ingest/download.h"
#include "ingest/youtube_link.h"
#include "jobs/queue/job.h"
#include "pipeline/pipeline.h"
#include "pipeline/run/disk_use.h"
#include "pipeline/run/notebook.h"
#include "web/api/handlers.h"
#include "web/api/inputs.h"

/* Each returns the keys of the task that say what to test. */
typedef json_t *Describer(Request *request, const char *value, GError **error);

static json_t *source_of(const char *kind, const char *location)
{
    return json_pack("{s:{s:s, s:s}}", "source", "kind", kind, "location", location);
}

static json_t *describe_text(Request *request G_GNUC_UNUSED, const char *text, GError **error)
{
    g_autofree char *bare = g_strstrip(g_strdup(text));
    if (!*bare || g_str_equal(bare, "-"))
        return error_null(error, ERROR_INPUT,
                          SETTING("text") " has no words\ngive the strategy's rules");
    if (http_looks_like_url(bare) && !strpbrk(bare, " \n"))
        return error_null(error, ERROR_INPUT,
                          SETTING("text") " takes the words themselves, not a link\n"
                                          "use " SETTING("url"));
    return source_of("text", text);
}

/* Only the video's ID goes on, so no link of the client's reaches curl or yt-dlp. */
static json_t *describe_video(Request *request, const char *link, GError **error)
{
    g_autofree char *id = youtube_link_id(link, error);
    g_autofree char *own = g_strconcat("https://www.youtube.com/watch?v=", id, NULL);
    json_t *task = id ? source_of("youtube", own) : NULL;
    json_object_set(json_object_get(task, "source"), "language",
                    json_object_get(request->input, "language"));
    return task;
}

static json_t *describe_link(const char *kind, const char *field, const char *link, GError **error)
{
    bool has_other_scheme =
        http_looks_like_url(link) && !g_regex_match_simple("^https?:", link, G_REGEX_CASELESS, 0);
    if (!download_is_link(link) || has_other_scheme)
        return error_null(
            error, ERROR_INPUT,
            SETTING("%s") " is not a link\ngive an http or https link, or arXiv:ID, or "
                          "upload the file",
            field);
    if (inputs_is_plainly_private(link))
        return error_null(error, ERROR_INPUT, HTTP_NOT_PUBLIC "\nupload the file");
    json_t *task = source_of(kind, link);
    json_object_set_new(json_object_get(task, "source"), "public_only", json_true());
    return task;
}

static json_t *describe_pdf(Request *request G_GNUC_UNUSED, const char *link, GError **error)
{
    return describe_link("pdf", "pdf_url", link, error);
}

static json_t *describe_url(Request *request, const char *link, GError **error)
{
    return youtube_link_is(link) ? describe_video(request, link, error)
                                 : describe_link("url", "url", link, error);
}

static json_t *describe_upload(const Upload *upload)
{
    g_autofree char *name = g_ascii_strdown(upload->name, -1);
    if (upload->is_code || name_is_of_code(name))
        return json_pack("{s:s}", "code_path", upload->name);
    return source_of(g_str_has_suffix(name, ".pdf") ? "pdf" : "file", upload->name);
}

static json_t *describe_code(Request *request, const char *code, GError **error)
{
    Upload *upload = &request->upload;
    bool ok = upload_start(upload, PASTED_FILE, error) &&
              upload_write(upload, &request->caller.account, code, strlen(code), error);
    return ok ? describe_upload(upload) : NULL;
}

static const struct {
    const char *field;
    Describer *describe;
} SOURCES[] = {
    {"text", describe_text}, {"youtube", describe_video}, {"pdf_url", describe_pdf},
    {"url", describe_url},   {"code", describe_code},
};

json_t *describe_source(Request *request, GError **error)
{
    gsize count = request->upload.folder != NULL, chosen = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(SOURCES); i++) {
        if (json_object_get(request->input, SOURCES[i].field)) {
            count++;
            chosen = i;
        }
    }
    if (count != 1)
        return error_null(error, ERROR_INPUT,
                          "%s\ngive one of text, url, youtube, pdf_url and code, or upload a file",
                          count ? "there is more than one source" : "there is no source");
    if (json_object_get(request->input, "language") && !json_object_get(request->input, "youtube"))
        return error_null(error, ERROR_INPUT,
                          SETTING("language") " chooses among a video's captions\nleave it out");
    if (request->upload.folder)
        return describe_upload(&request->upload);
    return SOURCES[chosen].describe(request, json_get_string(request->input, SOURCES[chosen].field),
                                    error);
}

static bool record_policy(const Request *request, const char *id, GError **error)
{
    return !json_get_flag(request->input, "approve") ||
           request_record(request, "approve_by_policy", json_pack("{s:s}", "run", id), error);
}

static bool start_run(Request *request, json_t *task, GError **error)
{
    json_t *how = inputs_to_request(request->input, error);
    if (!how)
        return false;
    json_object_set_new(task, "request", how);
    json_object_set(task, "approve", json_object_get(request->input, "approve"));
    json_object_set(task, "repairs", json_object_get(request->input, "repairs"));
    json_object_set(task, "response", json_object_get(request->input, "response"));
    if (!check_room(request, error))
        return false;

    g_autoptr(json_t) made = delegate(request, "submit", json_incref(task), error);
    const char *id = json_get_string(made, "run");
    if (id && record_policy(request, id, error) && queue_work(request, id, NULL, error))
        return reply_run(request, MHD_HTTP_ACCEPTED, id, error);
    if (id)
        job_delete_run(id, NULL);
    disk_note_data(request_account(request), NULL); /* bars may have been fetched on the way */
    return false;
}

static bool add_parent(Request *request, json_t *task, GError **error)
{
    const char *parent = json_get_string(request->input, "parent");
    if (!parent)
        return true;
    if (!json_object_get(task, "code_path"))
        return error_set(error, ERROR_INPUT,
                         SETTING("parent") " names the run that a script is an edit of\n"
                                           "leave it out, or revise that run");
    g_autofree char *own = read_run(request, parent, error);
    return own && json_object_update_new(
                      task, json_pack("{s:s, s:b}", "run", parent, "only_links", true)) == 0;
}

bool submit(Request *request, GError **error)
{
    g_autoptr(json_t) task = describe_source(request, error);
    return task && add_parent(request, task, error) && start_run(request, task, error);
}

bool revise_run(Request *request, GError **error)
{
    const char *text = json_get_string(request->input, "text"),
               *code = json_get_string(request->input, "code");
    if (!text == !code)
        return error_set(
            error, ERROR_INPUT,
            "a revision takes one change\ngive either " SETTING("text") " or " SETTING("code"));
    g_autoptr(json_t) task =
        code ? describe_code(request, code, error) : describe_text(request, text, error);
    json_object_set_new(task, "run", json_string(request->subject));
    json_object_set(task, "result", json_object_get(request->input, "result"));
    return task && start_run(request, task, error);
}
