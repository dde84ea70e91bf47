#include "verify/syntax/lexer.h"

#include <string.h>

#include "base/text.h"
#include "verify/common/words.h"
#include "verify/syntax/cursor.h"

enum {
    MAX_INDENTS = 20,   /* CPython compiles no more nested loops than this */
    MAX_TOKENS = 10000, /* in one statement; bounds the depth of what tree-sitter builds */
};

/* CPython measures each indent twice, and refuses one whose meaning depends on a tab's width. */
typedef struct {
    guint columns;
    guint characters;
} Indent;

typedef struct {
    Indent open[MAX_INDENTS + 1];
    guint depth;
} Indents;

bool cursor_fail(Cursor *cursor, guint start, const char *message)
{
    verdict_add(cursor->verdict, RULE_SYNTAX, start, "%s", message);
    return false;
}

static bool exceed(Cursor *cursor, int limit, const char *what)
{
    verdict_add(cursor->verdict, RULE_SIZE, cursor->at, "There are more than %d %s. Split it up.",
                limit, what);
    return false;
}

void cursor_mask(Cursor *cursor, guint count, char filler)
{
    memset(cursor->masked + cursor->at, filler, count);
    cursor->at += count;
}

static bool is_name_byte(char c)
{
    return g_ascii_isalnum(c) || c == '_' || (c & 0x80);
}

static bool mixes_latin_and_cyrillic(const char *name)
{
    bool has_latin = false;
    bool has_cyrillic = false;
    for (const char *at = name; *at; at = g_utf8_next_char(at)) {
        has_latin |= g_ascii_isalpha(*at);
        has_cyrillic |= g_unichar_get_script(g_utf8_get_char(at)) == G_UNICODE_SCRIPT_CYRILLIC;
    }
    return has_latin && has_cyrillic;
}

static bool check_foreign_name(Cursor *cursor, guint start, const char *name)
{
    /* First, since it rules out the long runs of accents that are slow to normalize. */
    for (const char *at = name; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (c != '_' && !g_unichar_isalnum(c)) {
            verdict_add(cursor->verdict, c == 0xff3f ? RULE_ENCODING : RULE_SYNTAX,
                        start + (at - name),
                        "The character U+%04X can only stand in a string or a comment.", c);
            return false;
        }
    }
    g_autofree char *folded = g_utf8_normalize(name, -1, G_NORMALIZE_NFKC);
    if (!g_str_equal(folded, name)) {
        verdict_add(cursor->verdict, RULE_ENCODING, start,
                    "Python reads the name `%s` as `%s`. Write it in plain letters.", name, folded);
        return false;
    }
    if (mixes_latin_and_cyrillic(name))
        verdict_add(cursor->verdict, RULE_HIDDEN_TEXT, start,
                    "`%s` mixes Latin and Cyrillic letters that look alike. Use one alphabet.",
                    name);
    return true;
}

static bool read_name(Cursor *cursor)
{
    guint start = cursor->at;
    bool is_ascii = true;
    for (; is_name_byte(cursor->code[cursor->at]); cursor->at++)
        is_ascii &= !(cursor->code[cursor->at] & 0x80);
    const char *text = cursor->code + start;
    guint length = cursor->at - start;
    if (length <= 2 && (text[length] == '"' || text[length] == '\'')) {
        g_autofree char *prefix = g_ascii_strdown(text, length);
        if (!words_contain("if in is or", prefix))
            return cursor_read_string(cursor, start);
    }
    if (length == 5 && (strncmp(text, "async", 5) == 0 || strncmp(text, "await", 5) == 0))
        return cursor_fail(cursor, start, "A strategy cannot use `async` or `await`.");
    g_autofree char *name = is_ascii ? NULL : g_strndup(text, length);
    return is_ascii || check_foreign_name(cursor, start, name);
}

/* Skips digits, each of which may follow one underscore. */
static const char *skip_digits(const char *at, const char *digits)
{
    for (;;) {
        const char *digit = at + (*at == '_');
        if (!*digit || !strchr(digits, *digit))
            return at;
        at = digit + 1;
    }
}

static const char *skip_decimal_digits(const char *at)
{
    return g_ascii_isdigit(*at) ? skip_digits(at, "0123456789") : at;
}

/* Returns the end of the longest Python 3 number at `start`. */
static const char *skip_number(const char *start)
{
    char base = start[0] == '0' ? g_ascii_tolower(start[1]) : 0;
    if (base == 'x' || base == 'o' || base == 'b') {
        const char *digits = base == 'x'   ? "0123456789abcdefABCDEF"
                             : base == 'o' ? "01234567"
                                           : "01";
        const char *end = skip_digits(start + 2, digits);
        return end == start + 2 ? start + 1 : end;
    }
    const char *whole = skip_decimal_digits(start);
    const char *at = *whole == '.' ? skip_decimal_digits(whole + 1) : whole;
    if (g_ascii_tolower(*at) == 'e') {
        const char *exponent = at + 1 + (at[1] == '+' || at[1] == '-');
        at = g_ascii_isdigit(*exponent) ? skip_decimal_digits(exponent) : at;
    }
    at += g_ascii_tolower(*at) == 'j';
    return at == whole && *start == '0' ? skip_digits(start, "0") : at;
}

static bool read_number(Cursor *cursor)
{
    const char *end = skip_number(cursor->code + cursor->at);
    if (is_name_byte(*end))
        return cursor_fail(cursor, cursor->at, "This is not a valid number.");
    cursor->at = end - cursor->code;
    return true;
}

static bool open_bracket(Cursor *cursor)
{
    if (cursor->bracket_count == MAX_BRACKETS)
        return exceed(cursor, MAX_BRACKETS, "brackets open here");
    cursor->brackets[cursor->bracket_count++] = cursor->at++;
    return true;
}

static bool close_bracket(Cursor *cursor)
{
    char closing = cursor->code[cursor->at];
    char opening = closing == ')' ? '(' : closing == ']' ? '[' : '{';
    if (!cursor->bracket_count ||
        cursor->code[cursor->brackets[--cursor->bracket_count]] != opening)
        return cursor_fail(cursor, cursor->at, "This bracket closes none of its kind.");
    cursor->at++;
    return true;
}

bool cursor_read_token(Cursor *cursor)
{
    const char *at = cursor->code + cursor->at;
    if (g_ascii_isspace(*at)) {
        cursor_mask(cursor, 1, ' ');
        return true;
    }
    if (++cursor->tokens > MAX_TOKENS)
        return exceed(cursor, MAX_TOKENS, "words and signs in this statement");
    if (g_ascii_isdigit(*at) || (*at == '.' && g_ascii_isdigit(at[1])))
        return read_number(cursor);
    if (is_name_byte(*at))
        return read_name(cursor);
    if (*at == '"' || *at == '\'')
        return cursor_read_string(cursor, cursor->at);
    if (strchr("([{", *at))
        return open_bracket(cursor);
    if (strchr(")]}", *at))
        return close_bracket(cursor);
    if (*at == '<' && at[1] == '>')
        return cursor_fail(cursor, cursor->at, "`<>` is Python 2. Write `!=`.");
    if (!strchr("+-*/%@&|^~<>=!.,:;", *at))
        return cursor_fail(cursor, cursor->at, "This character has no meaning in Python code.");
    cursor->at++;
    return true;
}

static void skip_comment(Cursor *cursor)
{
    cursor_mask(cursor, strcspn(cursor->code + cursor->at, "\n"), ' ');
}

static bool join_next_line(Cursor *cursor)
{
    const char *at = cursor->code + cursor->at;
    guint size = at[1] == '\r' ? 3 : 2;
    if (at[size - 1] != '\n' || !at[size])
        return cursor_fail(cursor, cursor->at,
                           "A backslash outside a string must end its line, and another follow.");
    cursor_mask(cursor, size, ' ');
    return true;
}

static bool read_logical_line(Cursor *cursor)
{
    cursor->tokens = 0;
    for (char c; (c = cursor->code[cursor->at]) && (c != '\n' || cursor->bracket_count);) {
        if (c == '#')
            skip_comment(cursor);
        else if (!(c == '\\' && cursor->tokens ? join_next_line : cursor_read_token)(cursor))
            return false;
    }
    return !cursor->bracket_count ||
           cursor_fail(cursor, cursor->brackets[cursor->bracket_count - 1],
                       "This bracket is never closed. The code may have been cut off.");
}

static Indent read_indent(Cursor *cursor)
{
    Indent indent = {0};
    for (char c; (c = cursor->code[cursor->at]) == ' ' || c == '\t'; cursor->at++) {
        indent.columns = c == ' ' ? indent.columns + 1 : (indent.columns / 8 + 1) * 8;
        indent.characters++;
    }
    return indent;
}

static bool move_to_indent(Cursor *cursor, Indents *indents, Indent indent)
{
    Indent outer = indents->open[indents->depth];
    if (indent.columns > outer.columns && indent.characters > outer.characters) {
        if (indents->depth == MAX_INDENTS)
            return exceed(cursor, MAX_INDENTS, "blocks around this line");
        indents->open[++indents->depth] = indent;
    }
    while (indent.columns < indents->open[indents->depth].columns)
        indents->depth--;
    Indent found = indents->open[indents->depth];
    return (indent.columns == found.columns && indent.characters == found.characters) ||
           cursor_fail(cursor, cursor->at,
                       "This line's indentation matches no block above it. Indent with spaces, "
                       "four to a level.");
}

static bool read_lines(Cursor *cursor, GArray *lines)
{
    Indents indents = {0};
    while (cursor->code[cursor->at]) {
        Indent indent = read_indent(cursor);
        if (strchr("#\r\n", cursor->code[cursor->at])) {
            skip_comment(cursor);
        } else {
            if (!move_to_indent(cursor, &indents, indent))
                return false;
            LogicalLine line = {cursor->at, indents.depth};
            g_array_append_val(lines, line);
            if (!read_logical_line(cursor))
                return false;
        }
        cursor->at += cursor->code[cursor->at] == '\n';
    }
    return true;
}

Scan *scan_code(const char *code, Verdict *verdict)
{
    g_autoptr(Scan) scan = g_new0(Scan, 1);
    scan->masked = g_strdup(code);
    scan->lines = g_array_new(false, false, sizeof(LogicalLine));
    Cursor cursor = {.code = code, .masked = scan->masked, .verdict = verdict};
    cursor_mask(&cursor, text_mark_size(code, strlen(code)), '\n');
    return read_lines(&cursor, scan->lines) ? g_steal_pointer(&scan) : NULL;
}

void scan_free(Scan *scan)
{
    g_free(scan->masked);
    g_array_unref(scan->lines);
    g_free(scan);
}
