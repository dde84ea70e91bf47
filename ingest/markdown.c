#include "ingest/markdown.h"

#include <string.h>

#include "ingest/hidden.h"
#include "ingest/markup.h"

#define LONGEST_CODE_SPAN 2000

static const char *const UNSHOWN_ELEMENTS[] = {"script", "style", "template", "noscript", NULL};

/* The hidden attribute, or white letters with no background of their own. */
#define HIDING_ATTRIBUTES                                                                          \
    "\\shidden(\\s*=|\\s*/?>|\\s+\\w+=)|^(?!.*background).*(?<![-\\w])color\\s*[:=]\\s*[\"']?"     \
    "(white\\b|#(f[a-f]){3}\\b|#fff\\b|rgba?\\(\\s*(25\\d[\\s,]*){3})"

/* A link's definition is never shown, and one that leads nowhere is the usual way to comment. */
#define COMMENT_LINE "^ {0,3}\\[[^\\]]*\\]:\\s*(#|<>)\\s+\\S"

typedef struct {
    GRegex *hiding_attributes, *comment_line;
} Patterns;

static gsize count_run(const char *at)
{
    return strspn(at, (char[]){*at, '\0'});
}

/* Each of these returns what follows the thing, or NULL if none starts at `at`. */
static const char *skip_fence(const char *at)
{
    const char *fence = at + strspn(at, " ");
    gsize length = *fence == '`' || *fence == '~' ? count_run(fence) : 0;
    if (length < 3 || fence - at > 3 ||
        (*fence == '`' && fence[length + strcspn(fence + length, "`\n")] == '`'))
        return NULL;
    for (at = strchrnul(fence, '\n'); *at; at = strchrnul(at, '\n')) {
        at += 1 + strspn(at + 1, " ");
        if (*at == *fence && count_run(at) >= length)
            return at + count_run(at);
    }
    return at;
}

/* Within one line, since a blank line or an HTML block would end it. */
static const char *skip_code_span(const char *at)
{
    if (*at != '`')
        return NULL;
    gsize length = count_run(at);
    const char *end = at + length;
    while (*end && *end != '\n' && end - at < LONGEST_CODE_SPAN) {
        gsize run = *end == '`' ? count_run(end) : 0;
        end += MAX(run, 1);
        if (run == length)
            return end;
    }
    return at + length;
}

static const char *skip_escape(const char *at)
{
    return at[0] == '\\' && g_ascii_ispunct(at[1]) ? at + 2 : NULL;
}

static const char *skip_comment(const char *at)
{
    if (strncmp(at, "<!--", 4) != 0)
        return NULL;
    for (at += 2; *at && strncmp(at, "-->", 3) != 0;)
        at++;
    return *at ? at + 3 : at;
}

static const char *skip_comment_line(const char *at, const Patterns *patterns)
{
    const char *end = strchrnul(at, '\n');
    bool is_comment = memchr(at, '[', end - at) &&
                      g_regex_match_full(patterns->comment_line, at, end - at, 0, 0, NULL, NULL);
    return is_comment ? end : NULL;
}

static const char *skip_hidden_element(const char *at, const Patterns *patterns)
{
    Tag tag;
    if (!markup_read_tag(at, &tag) || tag.is_closing)
        return NULL;
    g_autofree char *attributes = g_strndup(tag.attributes, tag.end - tag.attributes);
    bool is_hidden = tag.is_tangled || g_strv_contains(UNSHOWN_ELEMENTS, tag.name) ||
                     markup_style_hides(attributes) ||
                     g_regex_match(patterns->hiding_attributes, attributes, 0, NULL);
    return is_hidden ? markup_skip_element(&tag) : NULL;
}

/* Editors embed pictures as megabytes of base64, which tell the model nothing. */
static const char *skip_picture_data(const char *at)
{
    return strncmp(at, "data:image/", strlen("data:image/")) == 0 ? at + strcspn(at, ")\"'> \n")
                                                                  : NULL;
}

char *markdown_visible(const char *text, Warnings *warnings)
{
    g_autoptr(GRegex) attributes =
        g_regex_new(HIDING_ATTRIBUTES, G_REGEX_CASELESS | G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) comment_line = g_regex_new(COMMENT_LINE, G_REGEX_RAW, 0, NULL);
    Patterns patterns = {attributes, comment_line};
    g_auto(Hidden) hidden = {0};
    GString *visible = g_string_new(NULL);
    gsize line = 1;
    for (const char *at = text, *end; *at;) {
        bool starts_line = at == text || at[-1] == '\n';
        if ((end = (starts_line ? skip_fence(at) : NULL) ?: skip_escape(at) ?: skip_code_span(at)))
            g_string_append_len(visible, at, end - at);
        else if ((end = (starts_line ? skip_comment_line(at, &patterns) : NULL)
                            ?: skip_comment(at) ?: skip_hidden_element(at, &patterns)))
            hidden_add(&hidden, "line", line, at, end - at);
        else if (!(end = skip_picture_data(at)))
            end = markup_copy_character(at, visible);
        for (; at < end; at++)
            line += *at == '\n';
    }
    hidden_warn(&hidden, "a comment or hidden HTML", warnings);
    return g_string_free(visible, FALSE);
}
