#include <string.h>

#include "base/file.h"
#include "base/log.h"
#include "generate/generate.h"
#include "generate/prompt.h"

extern const char generate_prompts_research_txt[], generate_prompts_notes_txt[];

/* Half of the context is left for the prompt's own words, the reasoning and the answer. Tables and
 * formulas take more tokens than prose does, hence 3 bytes a token and not 4. */
#define SOURCE_BYTES_PER_CONTEXT_TOKEN 1.5
#define SMALLEST_PART ((gsize)2000)
#define MOST_PARTS 100
#define MAX_SPEC_BYTES (64 * KIB)

typedef struct {
    const Model *model;
    const Brief *brief;
    gsize part_size;
    int parts_read;
} Reading;

static const char *find_spec_fault(const char *text, void *unused G_GNUC_UNUSED)
{
    if (strlen(text) > MAX_SPEC_BYTES)
        return "is longer than the limit of 64 KiB for a strategy's rules";
    return spec_is_garbled(text) ? "is not valid JSON with an entry rule and an exit" : NULL;
}

/* Ends a part at a paragraph, a line or a word where its second half has one. */
static gsize part_length(const char *text, gsize most)
{
    gsize length = strnlen(text, most + 1);
    if (length <= most)
        return length;
    const char *const breaks[] = {"\n\n", "\n", " "};
    for (gsize i = 0; i < G_N_ELEMENTS(breaks); i++) {
        const char *found = g_strrstr_len(text + most / 2, (gssize)(most / 2), breaks[i]);
        if (found)
            return found + strlen(breaks[i]) - text;
    }
    return g_utf8_prev_char(text + most + 1) - text;
}

static char *ask(const Reading *reading, const char *template, const char *data, GError **error)
{
    g_autofree char *prompt = prompt_fill(template, data, reading->brief);
    return reading->model->ask(&(Question){"research", prompt, find_spec_fault, NULL},
                               reading->model->user, error);
}

/* The context's size is a guess until the server refuses a request of `length` bytes. */
static bool shrink_after(Reading *reading, gsize length, GError **cause)
{
    if ((*cause)->domain != CHAT_TOO_LONG || length / 2 < SMALLEST_PART)
        return false;
    reading->part_size = length / 2;
    g_clear_error(cause);
    return true;
}

static char *too_long(GError **error)
{
    return error_null(error, ERROR_INPUT,
                      "the source is too long for this model, even in %d parts\npass only the "
                      "pages with the rules, or use a larger model and set RBI_LLM_CONTEXT",
                      MOST_PARTS);
}

static char *take_notes(Reading *reading, const char *text, GError **error)
{
    g_autoptr(GString) notes = g_string_new(NULL);
    while (*text) {
        gsize parts_left = (strlen(text) - 1) / reading->part_size + 1;
        if (reading->parts_read + parts_left > MOST_PARTS)
            return too_long(error);
        log_step("research", "reading part %d of about %zu", reading->parts_read + 1,
                 reading->parts_read + parts_left);

        gsize length = part_length(text, reading->part_size);
        g_autofree char *part = g_strndup(text, length);
        GError *cause = NULL;
        g_autofree char *answer = ask(reading, generate_prompts_notes_txt, part, &cause);
        if (answer) {
            g_string_append_printf(notes, "%s\n\n", answer);
            reading->parts_read++;
            text += length;
        } else if (!shrink_after(reading, length, &cause)) {
            g_propagate_error(error, cause);
            return NULL;
        }
    }
    return g_string_free(g_steal_pointer(&notes), FALSE);
}

/* Each round replaces the text by notes on its parts, until one request can hold it. */
static char *research(Reading *reading, const char *source, GError **error)
{
    g_autofree char *text = g_strdup(source);
    while (text) {
        gsize length = strlen(text);
        if (length <= reading->part_size) {
            GError *cause = NULL;
            char *answer = ask(reading, generate_prompts_research_txt, text, &cause);
            if (answer)
                return answer;
            if (!shrink_after(reading, length, &cause)) {
                g_propagate_error(error, cause);
                return NULL;
            }
        }
        g_autofree char *longer = g_steal_pointer(&text);
        text = take_notes(reading, longer, error);
        if (text && strlen(text) >= length) {
            g_set_error(error, CHAT_BAD_ANSWER, ERROR_UNAVAILABLE,
                        "the model's notes on a long source are no shorter than the source\n"
                        "pass only the pages with the rules, or use a stronger model");
            return NULL;
        }
    }
    return NULL;
}

Spec *generate_spec(const Model *model, const char *source, const Brief *brief, Warnings *warnings,
                    GError **error)
{
    Reading reading = {model, brief,
                       (gsize)(model->context_tokens * SOURCE_BYTES_PER_CONTEXT_TOKEN), 0};
    g_autofree char *answer = research(&reading, source, error);
    if (!answer)
        return NULL;

    Spec *spec = spec_parse(answer, source, warnings);
    if (reading.parts_read > 0)
        warnings_add(warnings, "read_in_parts",
                     "the source is longer than the model's context, so the rules were written "
                     "from the model's notes on %d parts of it",
                     reading.parts_read);
    if (!spec->form && !spec->refusal)
        warnings_add(warnings, "plain_spec",
                     "the model's rules are not in the form asked for, and are kept as plain text");
    return spec;
}
