#include "base/text.h"

#include <string.h>

#include "base/secrets.h"

#define ESCAPE 0x1b

gsize text_mark_size(const char *text, gsize length)
{
    return length >= 3 && memcmp(text, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
}

/* Without a byte order mark, UTF-16 shows as a zero beside each of the first ASCII letters. */
const char *text_wide_encoding(const char *data, gsize size)
{
    if ((size >= 2 && memcmp(data, "\xff\xfe", 2) == 0) ||
        (size >= 4 && data[0] && !data[1] && data[2] && !data[3]))
        return "UTF-16LE";
    if ((size >= 2 && memcmp(data, "\xfe\xff", 2) == 0) ||
        (size >= 4 && !data[0] && data[1] && !data[2] && data[3]))
        return "UTF-16BE";
    return NULL;
}

static const char *guess_encoding(const char *data, gsize size)
{
    const char *wide = text_wide_encoding(data, size);
    return wide ?: g_utf8_validate_len(data, size, NULL) ? "UTF-8" : "WINDOWS-1252";
}

static void unify_line_ends(char *text, const char *from)
{
    for (; *from; from++)
        if (*from != '\r')
            *text++ = *from;
        else if (from[1] != '\n')
            *text++ = '\n';
    *text = '\0';
}

char *text_decode(GBytes *bytes, const char *name, GError **error)
{
    gsize size = 0, length = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    if (size == 0)
        return g_strdup("");
    g_autofree char *text =
        g_convert(data, (gssize)size, "UTF-8", guess_encoding(data, size), NULL, &length, NULL);
    if (!text || strlen(text) != length)
        return error_null(error, ERROR_INPUT, "%s is not a text file\nsave it as UTF-8 text", name);
    unify_line_ends(text, g_str_has_prefix(text, BYTE_ORDER_MARK) ? text + strlen(BYTE_ORDER_MARK)
                                                                  : text);
    return g_steal_pointer(&text);
}

/* Returns the first byte after the ECMA-48 sequence whose escape character precedes `at`. */
static const char *skip_escape(const char *at)
{
    if (*at == '[') {
        for (at++; *at >= 0x20 && *at <= 0x3f;)
            at++;
    } else if (*at && strchr("]PX^_", *at)) {
        /* Ends at the line too, so that an unclosed string cannot hide all that follows. */
        at += strcspn(at, "\a\033\n");
        return at + (*at == '\a');
    } else {
        while (*at >= 0x20 && *at <= 0x2f)
            at++;
    }
    return at + (*at >= 0x30 && *at <= 0x7e);
}

static bool is_unsafe(gunichar c)
{
    bool is_bidirectional = (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069) ||
                            c == 0x200e || c == 0x200f || c == 0x061c;
    bool is_tag = c >= 0xe0000 && c <= 0xe007f;
    return is_bidirectional || is_tag || (g_unichar_iscntrl(c) && c != '\n' && c != '\t');
}

char *text_clean(const char *text, gssize length)
{
    g_autofree char *valid = g_utf8_make_valid(length ? text : "", length);
    GString *clean = g_string_new(NULL);
    for (const char *at = valid; *at;) {
        gunichar c = g_utf8_get_char(at);
        at = g_utf8_next_char(at);
        if (c == ESCAPE)
            at = skip_escape(at);
        else if (!is_unsafe(c))
            g_string_append_unichar(clean, c);
    }
    secrets_mask(clean->str, clean->len);
    return g_string_free(clean, FALSE);
}

char *text_excerpt(const char *text, glong characters)
{
    g_autofree char *line = g_strstrip(g_strdelimit(text_clean(text, -1), "\n\t", ' '));
    if (g_utf8_strlen(line, -1) <= characters)
        return g_steal_pointer(&line);
    *g_utf8_offset_to_pointer(line, characters - 1) = '\0';
    return g_strconcat(g_strchomp(line), "…", NULL);
}

bool text_to_number(const char *text, const char *name, double minimum, double maximum,
                    double *value, GError **error)
{
    char *end = NULL;
    double number = g_ascii_strtod(text, &end);
    bool is_plain = end != text && *end == '\0' && !strpbrk(text, "xX");
    if (is_plain && number >= minimum && number <= maximum) {
        *value = number;
        return true;
    }
    g_autofree char *shown = text_excerpt(text, 40);
    return error_set(error, ERROR_INPUT, "%s is \"%s\"\ngive a number from %.15g to %.15g", name,
                     shown, minimum, maximum);
}

bool text_to_count(const char *text, const char *name, gint64 fewest, gint64 most, gint64 *count,
                   GError **error)
{
    if (!text)
        return true;
    double number = 0;
    if (!text_to_number(text, name, (double)fewest, (double)most, &number, error))
        return false;
    g_autofree char *shown = text_excerpt(text, 40);
    if (number != (double)(gint64)number)
        return error_set(error, ERROR_INPUT, "%s is \"%s\"\ngive a whole number", name, shown);
    *count = (gint64)number;
    return true;
}

int text_count_breaks(const char *text, gsize length)
{
    int count = 0;
    for (gsize i = 0; i < length; i++)
        count += text[i] == '\n';
    return count;
}
