#include "ingest/transcript.h"

#include <math.h>
#include <string.h>

#include "ingest/hidden.h"
#include "ingest/markup.h"

/* A paragraph ends at a sentence's end after the first, and anywhere after the second. */
#define PARAGRAPH_SECONDS 20
#define LONGEST_PARAGRAPH_SECONDS 40

/* Shorter than this, a caption is a flicker that nobody reads. */
#define SHORTEST_SECONDS 0.05
#define LATEST_SECONDS (1000 * 3600.0)

#define CUE_RULE "::cue\\(\\w*\\.([-\\w]+)\\)\\s*\\{([^{}]*)\\}"

/* Any other "<" is speech, as in "close<open and volume>0". */
static const char *const BARE_TAGS[] = {"b",      "i",    "u",  "s",  "c", "em",
                                        "strong", "ruby", "rt", "br", NULL};
static const char *const TAGS_WITH_ATTRIBUTES[] = {"v", "lang", "font", "span", NULL};

struct Transcript {
    GString *text;
    double paragraph_start, last_end;
    char *last_line;
    GHashTable *hidden_classes;
    Hidden hidden;
};

Transcript *transcript_new(void)
{
    Transcript *transcript = g_new0(Transcript, 1);
    transcript->text = g_string_new(NULL);
    transcript->hidden_classes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return transcript;
}

void transcript_free(Transcript *transcript)
{
    g_string_free(transcript->text, TRUE);
    g_free(transcript->last_line);
    g_hash_table_unref(transcript->hidden_classes);
    hidden_clear(&transcript->hidden);
    g_free(transcript);
}

void transcript_add_style(Transcript *transcript, const char *css)
{
    static GRegex *rule;
    if (g_once_init_enter(&rule))
        g_once_init_leave(&rule, g_regex_new(CUE_RULE, 0, 0, NULL));
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(rule, css, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *style = g_match_info_fetch(match, 2);
        if (markup_style_hides(style))
            g_hash_table_add(transcript->hidden_classes, g_match_info_fetch(match, 1));
    }
}

void transcript_leave_out(Transcript *transcript, const char *text, gsize line)
{
    hidden_add(&transcript->hidden, "line", line, text, -1);
}

static bool read_caption_tag(const char *at, Tag *tag)
{
    return markup_read_tag(at, tag) &&
           (g_strv_contains(TAGS_WITH_ATTRIBUTES, tag->name) ||
            (g_strv_contains(BARE_TAGS, tag->name) &&
             strchr("./>", tag->attributes[strspn(tag->attributes, " ")])));
}

static bool is_hiding(const Transcript *transcript, const Tag *tag)
{
    g_autofree char *attributes = g_strndup(tag->attributes, tag->end - tag->attributes);
    g_auto(GStrv) classes = g_strsplit_set(attributes, ". >", -1);
    for (char **name = classes; *name; name++)
        if (g_hash_table_contains(transcript->hidden_classes, *name))
            return true;
    return tag->is_tangled || markup_style_hides(attributes);
}

/* A word's own time, as in <00:01.500>, or a position, as in {\an8}. */
static const char *skip_annotation(const char *at)
{
    gsize digits = *at == '<' ? strspn(at + 1, "0123456789:.") : 0;
    if (digits >= strlen("00:00.000") && at[1 + digits] == '>')
        return at + digits + 2;
    const char *end = at[0] == '{' && at[1] == '\\' ? at + 1 + strcspn(at + 1, "{}\n") : NULL;
    return end && *end == '}' ? end + 1 : NULL;
}

static char *strip_markup(Transcript *transcript, const char *text, gsize line)
{
    GString *plain = g_string_new(NULL);
    for (const char *at = text, *end; *at; at = end) {
        Tag tag;
        if (!read_caption_tag(at, &tag)) {
            end = skip_annotation(at) ?: markup_copy_character(at, plain);
        } else if (!tag.is_closing && is_hiding(transcript, &tag)) {
            end = markup_skip_element(&tag);
            hidden_add(&transcript->hidden, "line", line, tag.end, end - tag.end);
        } else {
            end = tag.end;
            g_string_append(plain, g_str_equal(tag.name, "br") ? "\n" : "");
        }
    }
    return g_string_free(plain, FALSE);
}

static void start_paragraph(Transcript *transcript, double start)
{
    int seconds = (int)start;
    g_string_append(transcript->text, transcript->text->len ? "\n\n" : "");
    if (seconds >= 3600)
        g_string_append_printf(transcript->text, "[%d:%02d:%02d]", seconds / 3600,
                               seconds / 60 % 60, seconds % 60);
    else
        g_string_append_printf(transcript->text, "[%d:%02d]", seconds / 60, seconds % 60);
    transcript->paragraph_start = start;
}

static void add_line(Transcript *transcript, double start, const char *line)
{
    GString *text = transcript->text;
    double elapsed = fabs(start - transcript->paragraph_start);
    if (text->len == 0 || elapsed >= LONGEST_PARAGRAPH_SECONDS ||
        (elapsed >= PARAGRAPH_SECONDS && strchr(".?!", text->str[text->len - 1])))
        start_paragraph(transcript, start);
    g_string_append_printf(text, " %s", line);
    g_free(transcript->last_line);
    transcript->last_line = g_strdup(line);
}

void transcript_add(Transcript *transcript, double start, double end, const char *text, gsize line)
{
    g_autofree char *plain = strip_markup(transcript, text, line);
    bool is_shown = start >= 0 && start < LATEST_SECONDS && end - start >= SHORTEST_SECONDS;
    /* Automatic captions scroll: each starts with the line that the one before it ended with. */
    bool may_repeat = start < transcript->last_end + SHORTEST_SECONDS;
    for (char *rest = NULL, *row = strtok_r(plain, "\n", &rest); row;
         row = strtok_r(NULL, "\n", &rest)) {
        if (!*g_strstrip(row) || (may_repeat && g_strcmp0(row, transcript->last_line) == 0))
            continue;
        may_repeat = false;
        if (is_shown)
            add_line(transcript, start, row);
        else
            transcript_leave_out(transcript, row, line);
    }
    transcript->last_end = end;
}

char *transcript_finish(Transcript *transcript, Warnings *warnings)
{
    hidden_warn(&transcript->hidden, "text that a viewer would not see", warnings);
    return g_strdup(transcript->text->str);
}
