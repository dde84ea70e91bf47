/* Reads hostile.cases and honest.cases, for the tests and the benchmark.
 *
 * A case is a heading, "=== RULE: title", and the lines below it. It gets the usual imports and a
 * `df` first, unless its title ends in "(bare)". With "(in next)" it becomes a strategy's next().
 * <U+200B> is a character, <0x0C> a byte, and <repeat 3 ab> is ababab. */
#pragma once

#include <string.h>

#include "verify/common/findings.h"
#include "verify/gate.h"

#define HOSTILE_CASES "tests/verify/hostile.cases"
#define HONEST_CASES "tests/verify/honest.cases"

typedef struct {
    char *rule; /* "pass" for an honest case */
    char *title;
    GString *code;
} Case;

static const char CASE_PREAMBLE[] = "import numpy as np\n"
                                    "import pandas as pd\n"
                                    "import talib\n"
                                    "from backtesting import Strategy\n"
                                    "df = pd.DataFrame()\n";

static inline void case_free(void *pointer)
{
    Case *item = pointer;
    g_free(item->rule);
    g_free(item->title);
    g_string_free(item->code, true);
    g_free(item);
}

static inline void case_append_line(GString *code, const char *at)
{
    while (*at) {
        char *end = NULL;
        if (g_str_has_prefix(at, "<U+")) {
            g_string_append_unichar(code, g_ascii_strtoull(at + 3, &end, 16));
        } else if (g_str_has_prefix(at, "<0x")) {
            g_string_append_c(code, (char)g_ascii_strtoull(at + 3, &end, 16));
        } else if (g_str_has_prefix(at, "<repeat ")) {
            char *text = NULL;
            guint64 count = g_ascii_strtoull(at + 8, &text, 10);
            end = strchr(++text, '>');
            while (count--)
                g_string_append_len(code, text, end - text);
        } else {
            g_string_append_c(code, *at);
        }
        at = (end ?: at) + 1;
    }
    g_string_append_c(code, '\n');
}

static inline Case *case_parse(const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_auto(GStrv) heading = g_strsplit(lines[0], ": ", 2);
    bool is_in_next = g_str_has_suffix(lines[0], "(in next)");
    Case *item = g_new0(Case, 1);
    *item = (Case){g_strdup(heading[0]), g_strdup(heading[1]),
                   g_string_new(g_str_has_suffix(lines[0], "(bare)") ? "" : CASE_PREAMBLE)};
    if (is_in_next)
        g_string_append(item->code, "class Example(Strategy):\n    def next(self):\n");
    for (GStrv line = lines + 1; *line; line++) {
        g_string_append(item->code, is_in_next ? "        " : "");
        case_append_line(item->code, *line);
    }
    return item;
}

/* Returns an array of Case. `path` is relative to the repository. */
static inline GPtrArray *cases_read(const char *path)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        g_error("%s is missing: run this from the top of the repository", path);
    g_auto(GStrv) parts = g_strsplit(text, "\n=== ", -1);
    GPtrArray *cases = g_ptr_array_new_with_free_func(case_free);
    for (GStrv part = parts + 1; *part; part++)
        g_ptr_array_add(cases, case_parse(*part));
    return cases;
}

/* A hostile case must be refused under its own rule, and not for a slip in how it was written. */
static inline bool case_agrees(const Case *item, const Verdict *verdict)
{
    if (g_str_equal(item->rule, "pass"))
        return verdict_passes(verdict);
    bool has_rule = false;
    for (guint i = 0; i < verdict_count(verdict); i++) {
        Rule rule = verdict_finding(verdict, i)->rule;
        if (g_str_equal(rule_name(rule), item->rule))
            has_rule = true;
        else if (rule == RULE_SYNTAX || rule == RULE_UNKNOWN_NAME)
            return false;
    }
    return has_rule && !verdict_passes(verdict);
}
