#include "cli/findings.h"

#include "base/text.h"
#include "cli/output.h"

enum {
    MAX_LINE_CHARACTERS = 160,
};

static void print_line(GStrv lines, guint count, json_int_t number, int shown)
{
    if (number < 1 || number > count)
        return;
    g_autofree char *line = text_excerpt(lines[number - 1], MAX_LINE_CHARACTERS);
    output_styled(STYLE_DIM, "%6d | %s\n", shown, line);
}

void print_findings(const char *name, const json_t *findings, const char *code)
{
    g_auto(GStrv) lines = g_strsplit(code ?: "", "\n", -1);
    guint line_count = g_strv_length(lines);
    FOR_EACH_ITEM (finding, findings) {
        const char *severity = json_get_string(finding, "severity") ?: "";
        json_int_t line = json_get_integer(finding, "line");
        int cell = (int)json_get_integer(finding, "cell");
        int shown = (int)(cell ? json_get_integer(finding, "cell_line") : line);
        if (cell)
            output_styled(STYLE_BOLD, "%s, cell %d, line %d: ", name, cell, shown);
        else
            output_styled(STYLE_BOLD, "%s:%d:%d: ", name, shown,
                          (int)json_get_integer(finding, "column"));
        output_styled(g_str_equal(severity, "low") ? STYLE_WARNING : STYLE_BAD,
                      "%s (%s): ", json_get_string(finding, "rule") ?: "", severity);
        output_text("%s\n", json_get_string(finding, "message") ?: "");
        print_line(lines, line_count, line, shown);
    }
}
