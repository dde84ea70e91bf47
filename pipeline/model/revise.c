#include "pipeline/model/revise.h"

#include <string.h>

#include "base/file.h"
#include "base/message.h"
#include "generate/spec.h"
#include "pipeline/run/files.h"

#define LONGEST_WORDS 4000

static bool inherit_spec(Run *run, const Run *parent, const char *words, GError **error)
{
    bool has_form = run_hash(parent, FILE_SPEC_FORM),
         has_text = !has_form && run_hash(parent, FILE_SPEC);
    g_autoptr(json_t) form =
        has_form ? run_read_json(parent, FILE_SPEC_FORM, error) : json_object();
    g_autoptr(GBytes) plain = has_text ? run_read(parent, FILE_SPEC, error) : NULL;
    if (!form || (has_text && !plain))
        return false;
    if (plain)
        json_object_set_new(form, "summary", json_clean_string(bytes_text(plain)));
    if (!json_is_array(json_object_get(form, "revisions")))
        json_object_set_new(form, "revisions", json_array());
    json_array_append_new(json_object_get(form, "revisions"), json_clean_string(words));

    g_autofree char *text = spec_render(form, true);
    return run_write_json(run, FILE_SPEC_FORM, form, error) &&
           run_write_text(run, FILE_SPEC, text, error);
}

bool revision_check(const Run *parent, const char *words, GError **error)
{
    if (attempt_count(parent) == 0)
        return error_set(error, ERROR_INPUT, "run %s has no code to revise yet\n" RESUME("%s"),
                         parent->id, parent->id);
    return strlen(words) <= LONGEST_WORDS ||
           error_set(error, ERROR_INPUT,
                     "the change is longer than the limit of %d bytes\nsay it in fewer words, or "
                     "start a new run",
                     LONGEST_WORDS);
}

void revision_link(Run *run, const Run *parent)
{
    set_text(&run->parent, parent->id);
}

bool revision_inherit(Run *run, const Run *parent, const char *words, GError **error)
{
    g_autoptr(GBytes) code = run_read(parent, latest_file(parent, FILE_ORIGINAL).path, error);
    revision_link(run, parent);
    return code && run_write(run, FILE_PARENT_CODE, code, error) &&
           inherit_spec(run, parent, words, error);
}
