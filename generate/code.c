#include "generate/extract.h"
#include "generate/generate.h"
#include "generate/prompt.h"

extern const char generate_prompts_code_txt[], generate_prompts_repair_txt[],
    generate_prompts_revise_txt[];

static const char *find_fault(const char *text)
{
    const char *fault = NULL;
    g_free(extract_code(text, &fault));
    return fault;
}

static char *ask_for_code(const Model *model, const char *purpose, const char *template,
                          const char *data, const Brief *brief, GError **error)
{
    g_autofree char *prompt = prompt_fill(template, data, brief);
    g_autofree char *answer =
        model->ask(&(Question){purpose, prompt, find_fault}, model->user, error);
    if (!answer)
        return NULL;
    const char *fault = NULL;
    char *code = extract_code(answer, &fault);
    if (!code)
        g_set_error(error, CHAT_BAD_ANSWER, ERROR_UNAVAILABLE,
                    "the model's answer %s\nstart a new run", fault);
    return code;
}

char *generate_code(const Model *model, const char *spec, const Brief *brief, GError **error)
{
    return ask_for_code(model, "generate", generate_prompts_code_txt, spec, brief, error);
}

#define SPEC_AND_CODE "## Specification\n%s\n## Code\n```python\n%s\n```\n"

char *generate_repair(const Model *model, const char *spec, const char *code, const char *fault,
                      const Brief *brief, GError **error)
{
    g_autofree char *data = g_strdup_printf(SPEC_AND_CODE "\n## Fault\n%s", spec, code, fault);
    return ask_for_code(model, "repair", generate_prompts_repair_txt, data, brief, error);
}

char *generate_revision(const Model *model, const char *spec, const char *code, const Brief *brief,
                        GError **error)
{
    g_autofree char *data = g_strdup_printf(SPEC_AND_CODE, spec, code);
    return ask_for_code(model, "revise", generate_prompts_revise_txt, data, brief, error);
}
