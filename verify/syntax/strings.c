/* Python 3.12 changed how f-strings are read. Only those that read alike before and after pass. */
#include <string.h>

#include "verify/common/words.h"
#include "verify/syntax/cursor.h"

typedef struct {
    bool is_raw;
    bool is_bytes;
    bool is_formatted;
    guint end; /* of the text, where the closing quote starts */
} Literal;

static bool read_field(Cursor *cursor, const Literal *literal, int depth);

static bool find_end(const char *code, guint at, const char *quote, guint quote_size, guint *end)
{
    for (; code[at] && (code[at] != '\n' || quote_size == 3); at++) {
        if (strncmp(code + at, quote, quote_size) == 0) {
            *end = at;
            return true;
        }
        if (code[at] == '\\' && code[at + 1])
            at += code[at + 1] == '\r' ? 2 : 1;
    }
    return false;
}

static guint hex_escape_size(const char *escape, guint digits)
{
    guint64 value = 0;
    for (guint i = 0; i < digits; i++) {
        if (!g_ascii_isxdigit(escape[2 + i]))
            return 0;
        value = value * 16 + g_ascii_xdigit_value(escape[2 + i]);
    }
    return value <= 0x10ffff ? 2 + digits : 0;
}

static guint named_escape_size(const char *escape)
{
    if (escape[2] != '{')
        return 0;
    guint size = 3;
    while (g_ascii_isalnum(escape[size]) || escape[size] == ' ' || escape[size] == '-')
        size++;
    return size > 3 && escape[size] == '}' ? size + 1 : 0;
}

/* Returns 0 for a broken escape. Before any other character, a backslash stands for itself. */
static guint escape_size(const char *escape, const Literal *literal)
{
    if (escape[1] == 'x')
        return hex_escape_size(escape, 2);
    if (g_ascii_tolower(escape[1]) == 'u' && !literal->is_bytes)
        return hex_escape_size(escape, escape[1] == 'u' ? 4 : 8);
    if (escape[1] == 'N' && !literal->is_bytes)
        return named_escape_size(escape);
    return escape[1] == '\\' ? 2 : 1;
}

static bool ends_expression(const char *at)
{
    return *at == '}' || *at == ':' || (*at == '!' && at[1] != '=');
}

static bool read_field_expression(Cursor *cursor, const Literal *literal, guint level)
{
    guint start = cursor->at;
    while (cursor->at < literal->end &&
           !(cursor->bracket_count == level && ends_expression(cursor->code + cursor->at)))
        if (!cursor_read_token(cursor))
            return false;
    if (cursor->at >= literal->end)
        return cursor_fail(cursor, start - 1,
                           "This `{` is not closed inside its f-string. Within the braces, use "
                           "the other kind of quote.");
    return !memchr(cursor->code + start, '\\', cursor->at - start) ||
           cursor_fail(cursor, start, "The braces of an f-string cannot hold a backslash.");
}

static bool read_format(Cursor *cursor, const Literal *literal, int depth)
{
    cursor->at++;
    for (const char *at; cursor->at < literal->end && *(at = cursor->code + cursor->at) != '}';) {
        if (*at == '\\' || *at == '\n' || (*at == '{' && (depth || at[1] == '{')))
            return cursor_fail(cursor, cursor->at, "This cannot stand in an f-string's format.");
        if (*at != '{')
            cursor_mask(cursor, 1, '?');
        else if (!read_field(cursor, literal, depth + 1))
            return false;
    }
    return true;
}

/* Reads {expression!conversion:format}. */
static bool read_field(Cursor *cursor, const Literal *literal, int depth)
{
    const char *code = cursor->code;
    if (!cursor_read_token(cursor) ||
        !read_field_expression(cursor, literal, cursor->bracket_count))
        return false;
    if (code[cursor->at] == '!' && strchr("rsa", code[cursor->at + 1]))
        cursor->at += 2;
    if (code[cursor->at] == ':' && !read_format(cursor, literal, depth))
        return false;
    if (cursor->at >= literal->end || code[cursor->at] != '}')
        return cursor_fail(cursor, cursor->at, "The f-string needs a `}` here.");
    return cursor_read_token(cursor);
}

static bool read_text(Cursor *cursor, const Literal *literal)
{
    const char *at = cursor->code + cursor->at;
    guint size = 1;
    if (*at == '\\' && !literal->is_raw && !(size = escape_size(at, literal)))
        return cursor_fail(cursor, cursor->at,
                           "This escape is incomplete. For a backslash itself, write two.");
    if (literal->is_bytes && (*at & 0x80))
        return cursor_fail(cursor, cursor->at, "A bytes literal can only hold ASCII.");
    if (literal->is_formatted && (*at == '{' || *at == '}')) {
        if (at[1] != *at)
            return *at == '{' ? read_field(cursor, literal, 0)
                              : cursor_fail(cursor, cursor->at, "Write `}}` for a brace here.");
        size = 2;
    }
    cursor_mask(cursor, size, '?');
    return true;
}

bool cursor_read_string(Cursor *cursor, guint start)
{
    g_autofree char *prefix = g_ascii_strdown(cursor->code + start, cursor->at - start);
    if (*prefix && !words_contain("r u b f br rb fr rf", prefix))
        return cursor_fail(cursor, start, "Python has no such prefix for a string.");
    Literal literal = {.is_raw = strchr(prefix, 'r'),
                       .is_bytes = strchr(prefix, 'b'),
                       .is_formatted = strchr(prefix, 'f')};
    const char *quote = cursor->code + cursor->at;
    guint quote_size = quote[1] == quote[0] && quote[2] == quote[0] ? 3 : 1;
    cursor->at += quote_size;
    if (!find_end(cursor->code, cursor->at, quote, quote_size, &literal.end))
        return cursor_fail(cursor, start,
                           "This string is never closed. The code may have been cut off.");
    while (cursor->at < literal.end)
        if (!read_text(cursor, &literal))
            return false;
    cursor->at += quote_size;
    return true;
}
