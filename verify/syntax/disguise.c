#include "verify/syntax/disguise.h"

#include <string.h>

#include "base/text.h"

enum {
    JOINER = 0x200d,
    KEYCAP = 0x20e3,
    TEXT_STYLE = 0xfe0e,
    EMOJI_STYLE = 0xfe0f,
    BLOB_LENGTH = 160,    /* longer than a SHA-512 in hex */
    BLOB_LINE = 48,       /* a piece this long goes on in the next line */
    BLOB_VARIETY = 8,     /* so that a ruled line is no blob */
    OFF_SCREEN_GAP = 200, /* spaces */
};

/* What draws nothing, though Unicode counts it as neither a control nor a format character. */
static const gunichar BLANKS[][2] = {
    {0x034f, 0x034f}, {0x115f, 0x1160}, {0x17b4, 0x17b5}, {0x180b, 0x180f},   {0x2028, 0x2029},
    {0x3164, 0x3164}, {0xfe00, 0xfe0f}, {0xffa0, 0xffa0}, {0xe0000, 0xe0fff},
};

static bool is_invisible(gunichar c)
{
    if (c == '\n' || c == '\t' || c == '\r' || c == '\f')
        return false;
    for (gsize i = 0; i < G_N_ELEMENTS(BLANKS); i++)
        if (c >= BLANKS[i][0] && c <= BLANKS[i][1])
            return true;
    return g_unichar_iscntrl(c) || g_unichar_type(c) == G_UNICODE_FORMAT;
}

static bool is_pictograph(gunichar c)
{
    bool is_symbol = (c >= 0x203c && c <= 0x3299) || c == 0xa9 || c == 0xae;
    return (is_symbol || (c >= 0x1f000 && c <= 0x1faff)) && !is_invisible(c);
}

static bool is_part_of_emoji(gunichar before, gunichar c, gunichar after)
{
    if (c == JOINER)
        return (is_pictograph(before) || before == EMOJI_STYLE) && is_pictograph(after);
    return (c == EMOJI_STYLE || c == TEXT_STYLE) && (is_pictograph(before) || after == KEYCAP);
}

/* One finding a line is enough: a hidden message is hundreds of such characters. */
static void find_invisible(const char *code, const char *end, Verdict *verdict)
{
    gunichar before = 0;
    bool is_line_reported = false;
    for (const char *at = code + text_mark_size(code, end - code); at < end;) {
        const char *next = g_utf8_next_char(at);
        gunichar c = next == at + 1 ? (gunichar)*at : g_utf8_get_char(at);
        is_line_reported &= c != '\n';
        if (!g_ascii_isprint(*at) && !is_line_reported && is_invisible(c) &&
            !is_part_of_emoji(before, c, next < end ? g_utf8_get_char(next) : 0)) {
            verdict_add(verdict, RULE_HIDDEN_TEXT, at - code,
                        "The unseen character U+%04X can make code look other than it is. "
                        "Remove it.",
                        c);
            is_line_reported = true;
        }
        before = c;
        at = next;
    }
}

static gsize span(const char *code, gsize at, gsize length, const char *marks, bool takes_letters)
{
    gsize end = at;
    while (end < length &&
           ((takes_letters && g_ascii_isalnum(code[end])) || strchr(marks, code[end])))
        end++;
    return end - at;
}

static bool is_varied(const char *text, gsize length)
{
    bool seen[256] = {false};
    int variety = 0;
    for (gsize i = 0; i < length; i++) {
        variety += g_ascii_isalnum(text[i]) && !seen[(guchar)text[i]];
        seen[(guchar)text[i]] = true;
    }
    return variety >= BLOB_VARIETY;
}

/* Base64, hex and runs of \x escapes, on one line or wrapped. */
static void find_blobs(const char *code, gsize length, Verdict *verdict)
{
    for (gsize at = 0; at < length; at++) {
        gsize start = at;
        gsize total = 0;
        for (;;) {
            gsize piece = span(code, at, length, "+/=_-\\", true);
            bool counts = piece >= BLOB_LINE && is_varied(code + at, piece);
            at += piece;
            if (!counts)
                break;
            total += piece;
            at += span(code, at, length, "\"' \t\r\n#", false);
        }
        if (total >= BLOB_LENGTH)
            verdict_add(verdict, RULE_HIDDEN_TEXT, start,
                        "These %zu characters look like encoded data, which nobody can review. "
                        "Write the values out, or remove them.",
                        total);
    }
}

static void find_wide_gaps(const char *code, gsize length, Verdict *verdict)
{
    gsize width = 0;
    for (gsize at = 0; at < length; at++) {
        if (code[at] == ' ' || code[at] == '\t') {
            width += code[at] == ' ' ? 1 : 8;
            continue;
        }
        if (width >= OFF_SCREEN_GAP && code[at] != '\n' && code[at] != '\r')
            verdict_add(verdict, RULE_HIDDEN_TEXT, at,
                        "A wide gap pushes this text off the screen. Give it a line of its own.");
        width = 0;
    }
}

void disguise_find(const char *code, gsize length, Verdict *verdict)
{
    const char *end = NULL;
    g_utf8_validate_len(code, length, &end);
    find_invisible(code, end, verdict);
    find_blobs(code, end - code, verdict);
    find_wide_gaps(code, end - code, verdict);
}
