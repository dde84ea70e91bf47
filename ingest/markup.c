#include "ingest/markup.h"

#include <libxml/HTMLparser.h>
#include <string.h>

#define LONGEST_REFERENCE 12
#define MOST_QUOTED_BRACKETS 16

static const char *const EMPTY_ELEMENTS[] = {"br", "hr", "img", "input", "source", NULL};

static const char HIDING_STYLE[] =
    "display\\s*:\\s*none|visibility\\s*:\\s*(hidden|collapse)"
    "|opacity\\s*:\\s*(0?\\.0\\d*|0)(?![.\\d])"
    "|font-size\\s*:\\s*(0(?![.\\d])|[0-2]?(\\.\\d+)?(px|pt)|0?\\.[01]\\d*r?em|1?\\d%)"
    "|(?<![-\\w])(max-)?(height|width)\\s*:\\s*0(?![.\\d])"
    "|(left|top|text-indent)\\s*:\\s*-\\d{3}"
    "|(?<![-\\w])color\\s*[:=]\\s*[\"']?"
    "(transparent|#[0-9a-f]{6}00\\b|#[0-9a-f]{3}0\\b|rgba\\([\\d\\s,]{5,20},\\s*0(\\.0+)?\\s*\\))";

/* Returns the quote that closes the one at `at`, or NULL. Spends `*brackets` on each "<" passed. */
static const char *find_closing_quote(const char *at, int *brackets)
{
    const char stops[] = {*at, '<', '\0'};
    do
        at += 1 + strcspn(at + 1, stops);
    while (*at == '<' && --*brackets > 0);
    return *at ? at : NULL;
}

/* Stops at the next "<", or after a few in quotes, so that any text is read in linear time. */
static const char *find_tag_end(const char *at, bool *is_tangled)
{
    int brackets = MOST_QUOTED_BRACKETS;
    for (at += strcspn(at, "<>\"'"); *at == '"' || *at == '\''; at += strcspn(at, "<>\"'")) {
        const char *closing = at[-1] == '=' ? find_closing_quote(at, &brackets) : NULL;
        *is_tangled = brackets == 0;
        if (*is_tangled)
            return closing;
        at = (closing ?: at) + 1;
    }
    return *at == '>' ? at + 1 : NULL;
}

bool markup_read_tag(const char *at, Tag *tag)
{
    if (*at != '<')
        return false;
    *tag = (Tag){.is_closing = at[1] == '/'};
    at += 1 + tag->is_closing;
    gsize length = 0;
    for (; g_ascii_isalnum(at[length]) && length + 1 < sizeof tag->name; length++)
        tag->name[length] = g_ascii_tolower(at[length]);
    tag->attributes = at + length;
    if (!g_ascii_isalpha(*at) || !*tag->attributes || !strchr(" \t\n/.>", *tag->attributes))
        return false;
    tag->end = find_tag_end(tag->attributes, &tag->is_tangled);
    return tag->end != NULL;
}

const char *markup_skip_element(const Tag *opening)
{
    const char *at = opening->end;
    for (int depth = !g_strv_contains(EMPTY_ELEMENTS, opening->name); depth > 0 && *at;) {
        Tag tag;
        bool is_tag = markup_read_tag(at, &tag);
        if (is_tag && g_str_equal(tag.name, opening->name))
            depth += tag.is_closing ? -1 : 1;
        at = is_tag ? tag.end : at + 1;
    }
    return at;
}

bool markup_style_hides(const char *style)
{
    static GRegex *pattern;
    if (g_once_init_enter(&pattern))
        g_once_init_leave(
            &pattern,
            g_regex_new(HIDING_STYLE, G_REGEX_CASELESS | G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL));
    return g_regex_match(pattern, style, 0, NULL);
}

static gunichar look_up(const char *name)
{
    if (name[0] != '#') {
        const htmlEntityDesc *entity = htmlEntityLookup((const xmlChar *)name);
        return entity ? entity->value : 0;
    }
    bool is_hex = g_ascii_tolower(name[1]) == 'x';
    guint64 number = 0;
    g_ascii_string_to_unsigned(name + 1 + is_hex, is_hex ? 16 : 10, 1, 0x10ffff, &number, NULL);
    return g_unichar_validate(number) ? number : 0;
}

const char *markup_copy_character(const char *at, GString *text)
{
    const char *end = *at == '&' ? memchr(at, ';', strnlen(at, LONGEST_REFERENCE)) : NULL;
    g_autofree char *name = end ? g_strndup(at + 1, end - at - 1) : NULL;
    gunichar character = name ? look_up(name) : 0;
    if (!character) {
        g_string_append_c(text, *at);
        return at + 1;
    }
    g_string_append_unichar(text, character);
    return end + 1;
}
