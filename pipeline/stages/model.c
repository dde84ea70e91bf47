/* The two stages that need a model, or a saved answer in its place. */
#include "base/file.h"
#include "base/log.h"
#include "base/message.h"
#include "generate/extract.h"
#include "market/providers/offers.h"
#include "pipeline/model/brief.h"
#include "pipeline/model/exchange.h"
#include "pipeline/model/revise.h"
#include "pipeline/run/attempt.h"
#include "pipeline/run/files.h"
#include "pipeline/stages/stages.h"

static bool has_saved_answer(const Run *run)
{
    return run_hash(run, FILE_RESPONSE) != NULL;
}

static bool store_spec(Run *run, const Spec *spec, GError **error)
{
    if (spec->refusal && has_saved_answer(run))
        return error_set(error, ERROR_INPUT, "%s\nuse a source with entry and exit rules",
                         spec->refusal);
    if (spec->refusal) {
        exchanges_refuse_last(run);
        return error_set(
            error, ERROR_INPUT,
            "%s\nuse a source with entry and exit rules, or state them as text; to ask "
            "the model again, " RESUME("%s"),
            spec->refusal, run->id);
    }
    log_step("research", "rules: %s", json_get_string(spec->form, "name") ?: "unnamed");
    return (!spec->form || run_write_json(run, FILE_SPEC_FORM, spec->form, error)) &&
           run_write_text(run, FILE_SPEC, spec->text, error);
}

/* A saved answer needs no spec, but may hold one beside its code. */
static bool take_saved_spec(Run *run, GError **error)
{
    g_autoptr(GBytes) answer = run_read(run, FILE_RESPONSE, error);
    g_autoptr(GBytes) text = answer ? run_read(run, FILE_TEXT, error) : NULL;
    if (!text)
        return false;
    g_autoptr(Warnings) warnings = warnings_new();
    g_autoptr(Spec) spec =
        spec_parse(chat_skip_reasoning(bytes_text(answer)), bytes_text(text), warnings);
    run_add_warnings(run, warnings);
    return !spec->form || store_spec(run, spec, error);
}

bool stage_research(Run *run, const Approver *approver G_GNUC_UNUSED, GError **error)
{
    if (attempt_count(run) > 0 || run_has(run, FILE_SPEC))
        return true;
    if (has_saved_answer(run))
        return take_saved_spec(run, error);

    g_autoptr(GBytes) text = run_read(run, FILE_TEXT, error);
    g_autoptr(Exchanges) exchanges = text ? exchanges_new(run, error) : NULL;
    g_autoptr(Warnings) warnings = warnings_new();
    g_autofree char *symbols = g_strchomp(offers_describe_symbols());
    g_autoptr(Spec) spec = exchanges ? generate_spec(&exchanges->model, bytes_text(text),
                                                     &(Brief){.symbols = symbols}, warnings, error)
                                     : NULL;
    run_add_warnings(run, warnings);
    return spec && store_spec(run, spec, error);
}

static char *take_saved_code(const Run *run, GError **error)
{
    g_autoptr(GBytes) answer = run_read(run, FILE_RESPONSE, error);
    if (!answer)
        return NULL;
    log_step("generate", "taking the code from the saved answer; no model is called");
    return extract_saved_code(bytes_text(answer), FILE_RESPONSE, false, error);
}

static char *ask_for_code(Run *run, GBytes *parent, GError **error)
{
    g_autoptr(Briefing) told = briefing_new(run, error);
    g_autoptr(Exchanges) exchanges = told ? exchanges_new(run, error) : NULL;
    if (!exchanges)
        return NULL;
    if (!parent)
        return generate_code(&exchanges->model, told->spec, &told->brief, error);
    g_autoptr(GBytes) fault = run_read(run, FILE_PARENT_FAULT, NULL);
    g_autofree char *code =
        generate_revision(&exchanges->model, told->spec, told->form, bytes_text(parent),
                          fault ? bytes_text(fault) : NULL, &told->brief, error);
    return code && revision_store_spec(run, told->form, error) ? g_steal_pointer(&code) : NULL;
}

bool stage_generate(Run *run, const Approver *approver G_GNUC_UNUSED, GError **error)
{
    if (attempt_count(run) > 0)
        return true;
    bool is_saved = has_saved_answer(run), is_revision = run->parent;
    g_autoptr(GBytes) parent = is_revision ? run_read(run, FILE_PARENT_CODE, error) : NULL;
    if (is_revision && !parent)
        return false;
    g_autofree char *text =
        is_saved ? take_saved_code(run, error) : ask_for_code(run, parent, error);
    if (!text)
        return false;
    g_autoptr(GBytes) code = g_string_free_to_bytes(g_string_new(text));
    return attempt_add_change(run,
                              is_saved      ? "response"
                              : is_revision ? "revision"
                                            : "model",
                              parent, code, error);
}
