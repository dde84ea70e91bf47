#include "verify/adapt/magics.h"

#include <string.h>

/* Packages by name and version only: no link, file, other index or second command. */
#define PACKAGE "[A-Za-z]\\w*+(?:-\\w++)*+(?:\\[[\\w,]++\\])?(?:[=<>~]=\\d[\\d.]*+(?:[ab]\\d*+)?)?"
#define PIP_WORD                                                                                   \
    "(?:-[qU]++|--(?:quiet|upgrade|user|no-cache-dir)|" PACKAGE "|\"" PACKAGE "\"|'" PACKAGE "')"

static const char COMMAND[] =
    "^([ \\t]*+)(?:"
    "(?:[!%] ?)?(?:python3? -m )?pip3? ++(?:-q ++)?(?:install|show|list)(?: ++" PIP_WORD ")*+|"
    "%matplotlib(?: ++\\w++)?|"
    "get_ipython\\(\\)\\.run_line_magic\\('matplotlib', '\\w++'\\)|"
    "%(?:re)?load_ext ++autoreload|%autoreload(?: ++\\d)?|"
    "%config ++InlineBackend\\.figure_formats? *+= *+\\[?['\"]\\w++['\"]\\]?|"
    "%%time|%%capture(?: ++\\w++)?|"
    "[\\w.]++\\?\\??|\\?\\??[\\w.]++"
    ")(?=[ \\t]*+(?:#|$))|"
    "^([ \\t]*+)%time ++(?=\\w)"; /* the statement after it stays */

static gboolean remove_command(const GMatchInfo *match, GString *code, void *count)
{
    g_autofree char *indent = g_match_info_fetch(match, 1);
    g_autofree char *timed_indent = g_match_info_fetch(match, 2);
    g_string_append_printf(code, "%s%s", *indent ? indent : timed_indent ?: "",
                           *indent ? "pass" : "");
    ++*(int *)count;
    return FALSE;
}

char *magics_remove(const char *code)
{
    g_autoptr(GRegex) regex =
        g_regex_new(COMMAND, G_REGEX_MULTILINE | G_REGEX_RAW | G_REGEX_NEWLINE_LF, 0, NULL);
    int count = 0;
    g_autofree char *rest =
        g_regex_replace_eval(regex, code, -1, 0, 0, remove_command, &count, NULL);
    return count > 0 ? g_steal_pointer(&rest) : NULL;
}

void magics_check_cells(const Tree *tree, Verdict *verdict)
{
    for (const char *at = tree->code; (at = strstr(at, "\n" CELL_MARK)); at++)
        if (tree->masked[at + 1 - tree->code] == '?')
            verdict_add(verdict, RULE_SYNTAX, at + 1 - tree->code,
                        "A string runs on from the cell before this one. Close it there.");
}
