#include "pipeline/run/notebook.h"

#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "verify/adapt/magics.h"

#define CLEAR_OUTPUTS "clear its outputs and save it again, or export it as a script"

enum {
    MOST_VALUES = 2000000, /* each takes memory, those of outputs too */
};

bool notebook_is(GBytes *text, const char *name)
{
    return g_regex_match_simple("\\.ipynb$", name, G_REGEX_CASELESS | G_REGEX_RAW, 0) ||
           g_regex_match_simple("^\\s*+\\{\\s*+\"(cells|metadata|nbformat\\w*+)\"\\s*+:",
                                bytes_text(text), G_REGEX_RAW, 0);
}

bool name_is_of_code(const char *name)
{
    return g_regex_match_simple("\\.(py|ipynb)$", name, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static gsize count_values(const char *text)
{
    gsize count = 0;
    for (bool is_quoted = false; *text; text++) {
        is_quoted ^= *text == '"';
        count += !is_quoted && (*text == ',' || *text == '[' || *text == '{');
        text += *text == '\\' && text[1];
    }
    return count;
}

static void append_text(GString *code, const json_t *text)
{
    g_string_append_len(code, json_string_value(text) ?: "", (gssize)json_string_length(text));
}

/* Cells count from 1, those of text too, as Jupyter's status bar counts them. */
static void append_cell(GString *code, const json_t *source, gsize number)
{
    g_string_append_printf(code, "%s%zu\n", CELL_MARK, number);
    append_text(code, source);
    FOR_EACH_ITEM (line, source)
        append_text(code, line);
    if (code->str[code->len - 1] != '\n')
        g_string_append_c(code, '\n');
}

/* Jupyter takes an older format's code from other keys, and hands it to the notebook's kernel. */
static bool runs_its_cells_as_python(const json_t *notebook)
{
    const json_t *format = json_object_get(notebook, "nbformat");
    const json_t *kernel = json_object_get(json_object_get(notebook, "metadata"), "kernelspec");
    const char *language = json_string_value(json_object_get(kernel, "language")) ?: "";
    FOR_EACH_ITEM (cell, json_object_get(notebook, "cells"))
        if (json_object_get(cell, "code"))
            return false;
    return (!format || json_number_value(format) == 4) &&
           (!*language || g_ascii_strncasecmp(language, "python", strlen("python")) == 0);
}

GBytes *notebook_code(GBytes *text, const char *name, GError **error)
{
    if (count_values(bytes_text(text)) > MOST_VALUES)
        return error_null(error, ERROR_INPUT, "%s has more than %d values\n" CLEAR_OUTPUTS, name,
                          MOST_VALUES);
    json_error_t problem;
    g_autoptr(json_t) notebook =
        json_loadb(bytes_text(text), g_bytes_get_size(text),
                   JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES, &problem);
    if (!notebook)
        return error_null(error, ERROR_INPUT, "%s:%d: not a valid notebook: %s\n" CLEAR_OUTPUTS,
                          name, problem.line, EXCERPT(problem.text, 160));
    if (!runs_its_cells_as_python(notebook))
        return error_null(error, ERROR_INPUT,
                          "%s is not a Python notebook of format 4\nsave it again with a Python "
                          "kernel, or export it as a script",
                          name);
    g_autoptr(GString) code = g_string_new(NULL);
    FOR_EACH_ITEM (cell, json_object_get(notebook, "cells"))
        if (json_says(cell, "cell_type", "code"))
            append_cell(code, json_object_get(cell, "source"), cell_index + 1);
    if (code->len == 0)
        return error_null(error, ERROR_INPUT,
                          "%s has no code cells\npass a notebook of format 4 with a Strategy class",
                          name);
    return g_string_free_to_bytes(g_steal_pointer(&code));
}

void notebook_place_findings(json_t *findings, const char *code)
{
    json_int_t number = 1, cell = 0, cell_start = 0;
    const char *line = g_str_has_prefix(code, CELL_MARK) ? code : NULL;
    FOR_EACH_ITEM (finding, line ? findings : NULL) {
        for (; line && number <= json_get_integer(finding, "line"); number++) {
            if (g_str_has_prefix(line, CELL_MARK)) {
                cell = g_ascii_strtoll(line + strlen(CELL_MARK), NULL, 10);
                cell_start = number;
            }
            line = strchr(line, '\n') ? strchr(line, '\n') + 1 : NULL;
        }
        if (json_get_integer(finding, "line") > cell_start)
            json_object_update_new(finding,
                                   json_pack("{s:I, s:I}", "cell", cell, "cell_line",
                                             json_get_integer(finding, "line") - cell_start));
    }
}
