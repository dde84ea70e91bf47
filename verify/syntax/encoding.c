#include "verify/syntax/encoding.h"

#include <string.h>

#include "base/text.h"
#include "verify/common/words.h"

static bool is_utf8(const char *code, gsize length, Verdict *verdict)
{
    const char *end = NULL;
    if (g_utf8_validate_len(code, length, &end))
        return true;
    verdict_add(verdict, RULE_ENCODING, end - code, "%s Save the code as plain UTF-8.",
                *end ? "This byte is not UTF-8." : "A NUL byte hides what follows it.");
    return false;
}

static bool has_plain_line_ends(const char *code, gsize length, Verdict *verdict)
{
    for (gsize i = 0; i < length; i++) {
        bool is_lone_return = code[i] == '\r' && (i + 1 == length || code[i + 1] != '\n');
        if (is_lone_return || code[i] == '\f') {
            verdict_add(verdict, RULE_ENCODING, i,
                        "Python and an editor disagree on what a %s does to a line. Remove it.",
                        is_lone_return ? "lone carriage return" : "form feed");
            return false;
        }
    }
    return true;
}

/* Returns the encoding that a comment line declares, as in PEP 263, or NULL. */
static char *declared_encoding(const char *line)
{
    if (line[strspn(line, " \t")] != '#')
        return NULL;
    for (const char *at = strstr(line, "coding"); at; at = strstr(at, "coding")) {
        at += strlen("coding");
        if (*at != ':' && *at != '=')
            continue;
        const char *name = at + 1 + strspn(at + 1, " \t");
        gsize size = 0;
        while (g_ascii_isalnum(name[size]) || (name[size] && strchr("-_.", name[size])))
            size++;
        if (size)
            return g_ascii_strdown(name, (gssize)size);
    }
    return NULL;
}

static bool declares_only_utf8(const char *code, gsize length, Verdict *verdict)
{
    gsize start = text_mark_size(code, length);
    for (int number = 1; number <= 2 && start < length; number++) {
        const char *end = memchr(code + start, '\n', length - start) ?: code + length;
        g_autofree char *line = g_strndup(code + start, end - code - start);
        g_autofree char *encoding = declared_encoding(line);
        if (encoding && !words_contain("utf-8 utf8 utf_8", encoding)) {
            verdict_add(verdict, RULE_ENCODING, start,
                        "This line makes Python read the file as `%.40s`, which can turn comments "
                        "into code. Remove it.",
                        encoding);
            return false;
        }
        start = end - code + 1;
    }
    return true;
}

bool encoding_is_plain(const char *code, gsize length, Verdict *verdict)
{
    return is_utf8(code, length, verdict) && has_plain_line_ends(code, length, verdict) &&
           declares_only_utf8(code, length, verdict);
}
