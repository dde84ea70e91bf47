#include "pipeline/stages/source.h"

#include <string.h>

#include "base/http.h"
#include "base/log.h"
#include "base/text.h"
#include "pipeline/run/files.h"
#include "pipeline/stages/stages.h"

#define SOURCE_PREFIX "source."

bool source_store(Run *run, const Received *received, GError **error)
{
    g_autofree char *name = g_strconcat(SOURCE_PREFIX, received->format, NULL);
    g_free(run->title);
    run->title = text_clean(received->title, -1);
    json_object_set_new(run->source, "file", json_string(name));
    return run_write(run, name, received->bytes, error);
}

bool source_has_password(const json_t *source)
{
    const char *location = json_get_string(source, "location") ?: "";
    g_autofree char *bare = http_url_without_credentials(location);
    return !g_str_equal(bare, location);
}

void source_forget_private_parts(json_t *source)
{
    g_autofree char *bare = http_url_without_credentials(json_get_string(source, "location") ?: "");
    json_object_set_new(source, "location", json_clean_string(bare));
    if (json_says(source, "kind", "text"))
        json_object_del(source, "location");
}

static const char *stored_name(const Run *run)
{
    const char *name = json_get_string(run->source, "file");
    return name && g_str_has_prefix(name, SOURCE_PREFIX) ? name : SOURCE_PREFIX;
}

static bool fetch(Run *run, Warnings *warnings, GError **error)
{
    log_step("ingest", "fetching %s", json_get_string(run->source, "location"));
    g_autoptr(Received) received = ingest_receive(run->source, warnings, error);
    run_add_warnings(run, warnings);
    return received && source_store(run, received, error);
}

bool stage_ingest(Run *run, const Approver *approver G_GNUC_UNUSED, GError **error)
{
    if (attempt_count(run) > 0 || run_has(run, FILE_TEXT))
        return true;
    g_autoptr(Warnings) warnings = warnings_new();
    if (!run_has(run, stored_name(run)) && ingest_is_remote(run->source) &&
        !fetch(run, warnings, error))
        return false;

    g_autoptr(GBytes) bytes = run_read(run, stored_name(run), error);
    const char *format = stored_name(run) + strlen(SOURCE_PREFIX);
    g_autofree char *text = bytes ? ingest_extract(bytes, format, warnings, error) : NULL;
    if (!text)
        return false;
    log_step("ingest", "%s: %ld characters", run->title, g_utf8_strlen(text, -1));
    run_add_warnings(run, warnings);
    return run_write_text(run, FILE_TEXT, text, error);
}
