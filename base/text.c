#include "base/text.h"

#include <string.h>

#include "base/secrets.h"

#define ESCAPE 0x1b

gsize text_mark_size(const char *text, gsize length)
{
    return length >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

const char *text_marked_utf16(const char *data, gsize size)
{
    if (size >= 2 && memcmp(data, "\xff\xfe", 2) == 0)
        return "UTF-16LE";
    return size >= 2 && memcmp(data, "\xfe\xff", 2) == 0 ? "UTF-16BE" : NULL;
}

/* Without a mark, UTF-16 shows as a zero beside each of the first ASCII letters. */
static const char *utf16(const char *data, gsize size)
{
    if (size >= 4 && data[0] && !data[1] && data[2] && !data[3])
        return "UTF-16LE";
    if (size >= 4 && !data[0] && data[1] && !data[2] && data[3])
        return "UTF-16BE";
    return text_marked_utf16(data, size);
}

/* "UTF-16" alone does not state the order of the bytes. */
const char *text_encoding(const char *stated, const char *start, gsize size)
{
    return stated && g_ascii_strcasecmp(stated, "UTF-16") != 0 ? stated : utf16(start, size) ?: stated;
}

bool text_decoder_start(TextDecoder *decoder, const char *encoding)
{
    text_decoder_clear(decoder);
    GIConv converter = g_iconv_open("UTF-8", encoding);
    decoder->converter = (gintptr)converter == -1 ? NULL : converter;
    return decoder->converter != NULL;
}

gsize text_decoder_convert(TextDecoder *decoder, const char *data, gsize *size, char *text,
                           gsize room)
{
    char *end = text;
    g_iconv(decoder->converter, (char **)&data, size, &end, &room);
    return end - text;
}

void text_decoder_clear(TextDecoder *decoder)
{
    g_clear_pointer(&decoder->converter, g_iconv_close);
}

/* Returns NULL unless it is all text. Without an `encoding`, what is not UTF-8 is Windows-1252. */
static char *to_utf8(const char *data, gsize size, const char *encoding)
{
    if (!encoding && g_utf8_validate_len(data, size, NULL))
        return g_strndup(data, size);
    g_auto(TextDecoder) decoder = {0};
    if (!text_decoder_start(&decoder, encoding ?: "WINDOWS-1252"))
        return NULL;
    g_autofree char *text = g_malloc(3 * size + 1);
    gsize length = text_decoder_convert(&decoder, data, &size, text, 3 * size);
    text[length] = '\0';
    return size == 0 && strlen(text) == length ? g_steal_pointer(&text) : NULL;
}

static void append_lines(GString *text, const char *from)
{
    for (from += text_mark_size(from, strnlen(from, 3)); *from; from++)
        if (*from != '\r' || from[1] != '\n')
            g_string_append_c(text, *from == '\r' ? '\n' : *from);
}

static char *decode(GBytes *bytes, bool is_by_line, const char *name, GError **error)
{
    gsize size = 0;
    const char *data = g_bytes_get_data(bytes, &size), *encoding = utf16(data, size);
    g_autoptr(GString) text = g_string_new(NULL);
    for (gsize length; size > 0; data += length, size -= length) {
        const char *newline = is_by_line && !encoding ? memchr(data, '\n', size) : NULL;
        length = newline ? (gsize)(newline - data) + 1 : size;
        g_autofree char *part = to_utf8(data, length, encoding);
        if (!part)
            return error_null(error, ERROR_INPUT, "%s is not a text file\nsave it as UTF-8 text",
                              name);
        append_lines(text, part);
    }
    return g_string_free(g_steal_pointer(&text), FALSE);
}

char *text_decode(GBytes *bytes, const char *name, GError **error)
{
    return decode(bytes, false, name, error);
}

char *text_decode_lines(GBytes *bytes, const char *name, GError **error)
{
    return decode(bytes, true, name, error);
}

char *text_decode_part(const char *part)
{
    return to_utf8(part, strlen(part), NULL) ?: g_utf8_make_valid(part, -1);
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

ShortText text_take(char *text)
{
    ShortText copy;
    g_strlcpy(copy.text, text, sizeof copy.text);
    g_free(text);
    return copy;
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
    return error_set(error, ERROR_INPUT, "%s is \"%s\"\ngive a number from %.15g to %.15g", name,
                     EXCERPT(text, 40), minimum, maximum);
}

bool text_to_count(const char *text, const char *name, gint64 fewest, gint64 most, gint64 *count,
                   GError **error)
{
    if (!text)
        return true;
    double number = 0;
    if (!text_to_number(text, name, (double)fewest, (double)most, &number, error))
        return false;
    if (number != (double)(gint64)number)
        return error_set(error, ERROR_INPUT, "%s is \"%s\"\ngive a whole number", name,
                         EXCERPT(text, 40));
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
