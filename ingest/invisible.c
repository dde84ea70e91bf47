#include "ingest/invisible.h"

#include <string.h>

#include "base/text.h"

#define TAG_BASE 0xe0000
#define BLACK_FLAG 0x1f3f4

typedef enum {
    VISIBLE,
    HIDING,    /* removed, with a warning */
    LAYOUT,    /* removed without one: editors add these unasked, and they spell nothing */
    JOINER,    /* needed between emoji, and between the letters of some scripts */
    SELECTOR,  /* one may follow a symbol or an ideograph; a row of them is a code */
    DIRECTION, /* ordinary beside right-to-left text */
} Kind;

/* Unicode's default ignorable code points, the controls, and blanks that pass for letters. */
static const struct {
    gunichar first, last;
    Kind kind;
} RANGES[] = {
    {0x00, 0x08, HIDING},        {0x0e, 0x19, HIDING},         {0x1a, 0x1a, LAYOUT},
    {0x1b, 0x1f, HIDING},        {0x7f, 0x84, HIDING},         {0x86, 0x9f, HIDING},
    {0xad, 0xad, LAYOUT},        {0x34f, 0x34f, HIDING},       {0x61c, 0x61c, DIRECTION},
    {0x115f, 0x1160, HIDING},    {0x17b4, 0x17b5, HIDING},     {0x180b, 0x180f, SELECTOR},
    {0x200b, 0x200b, HIDING},    {0x200c, 0x200d, JOINER},     {0x200e, 0x200f, DIRECTION},
    {0x202a, 0x202c, DIRECTION}, {0x202d, 0x202e, HIDING},     {0x2060, 0x2065, HIDING},
    {0x2066, 0x2069, DIRECTION}, {0x206a, 0x206f, HIDING},     {0x3164, 0x3164, HIDING},
    {0xfe00, 0xfe0f, SELECTOR},  {0xfeff, 0xfeff, HIDING},     {0xffa0, 0xffa0, HIDING},
    {0xfff0, 0xfffb, HIDING},    {0x1bca0, 0x1bca3, HIDING},   {0x1d173, 0x1d17a, HIDING},
    {0xe0000, 0xe00ff, HIDING},  {0xe0100, 0xe01ef, SELECTOR}, {0xe01f0, 0xe0fff, HIDING},
};

static Kind classify(gunichar c)
{
    for (gsize i = 0; i < G_N_ELEMENTS(RANGES) && c >= RANGES[i].first; i++)
        if (c <= RANGES[i].last)
            return RANGES[i].kind;
    return VISIBLE;
}

static bool can_join(gunichar c)
{
    GUnicodeScript script = g_unichar_get_script(c);
    bool is_emoji = c >= 0x1f000 || (c >= 0x2190 && c <= 0x2bff);
    bool is_joining = script > G_UNICODE_SCRIPT_INHERITED && script != G_UNICODE_SCRIPT_LATIN &&
                      script != G_UNICODE_SCRIPT_GREEK && script != G_UNICODE_SCRIPT_CYRILLIC &&
                      !g_unichar_iswide(c);
    return classify(c) == VISIBLE && (is_emoji || is_joining);
}

static bool is_needed(gunichar before, gunichar c, gunichar after)
{
    if (classify(c) == JOINER)
        return (can_join(before) || before == 0xfe0f) && can_join(after);
    bool is_keycap = after == 0x20e3;
    return classify(c) == SELECTOR && classify(before) == VISIBLE && (before >= 0xa9 || is_keycap);
}

static bool has_right_to_left(const char *text)
{
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar c = g_utf8_get_char(text);
        if (c >= 0x590 && c <= 0x8ff && g_unichar_isalpha(c))
            return true;
    }
    return false;
}

/* The flags of England, Scotland and Wales are a black flag, five tags and an end tag. */
static const char *skip_flag_tags(const char *at)
{
    const gsize tag = strlen("\U000e007f");
    bool is_flag = g_str_has_prefix(at, "\U000e0067\U000e0062") &&
                   strnlen(at, 6 * tag) == 6 * tag && g_str_has_prefix(at + 5 * tag, "\U000e007f");
    return is_flag ? at + 6 * tag : at;
}

static void warn(gsize count, gunichar first, const GString *spelled, Warnings *warnings)
{
    g_autofree char *quote = g_strdup_printf(", spelling \"%s\"", EXCERPT(spelled->str, 70));
    warnings_add(warnings, "hidden_text", "%zu invisible character%s left out, from U+%04X on%s",
                 count, count == 1 ? " was" : "s were", first,
                 *EXCERPT(spelled->str, 70) ? quote : "");
}

char *invisible_remove(const char *text, Warnings *warnings)
{
    GString *kept = g_string_new(NULL);
    g_autoptr(GString) spelled = g_string_new(NULL);
    bool is_bidirectional = has_right_to_left(text);
    gsize count = 0;
    gunichar before = 0, first = 0;
    for (const char *at = text; *at;) {
        gunichar c = g_utf8_get_char(at);
        at = c == BLACK_FLAG ? skip_flag_tags(g_utf8_next_char(at)) : g_utf8_next_char(at);
        Kind kind = classify(c);
        bool is_kept = kind == VISIBLE || is_needed(before, c, g_utf8_get_char(at));
        /* An escape stays for text_clean(), which removes its whole sequence. */
        if (is_kept || c == '\033')
            g_string_append_unichar(kept, c);
        bool is_ordinary = is_kept || kind == LAYOUT || (kind == DIRECTION && is_bidirectional);
        if (!is_ordinary && count++ == 0)
            first = c;
        if (c >= TAG_BASE + ' ' && c <= TAG_BASE + '~')
            g_string_append_c(spelled, (char)(c - TAG_BASE));
        before = c;
    }
    if (count && warnings)
        warn(count, first, spelled, warnings);
    return g_string_free(kept, FALSE);
}
