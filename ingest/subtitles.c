#include "ingest/subtitles.h"

#include <string.h>

#include "ingest/transcript.h"

#define DIGITS "0123456789"

typedef enum {
    BLOCK_NONE,
    BLOCK_CUE,
    BLOCK_STYLE,
    BLOCK_SETTINGS, /* the header, or a region */
    BLOCK_UNSHOWN,  /* a note, or text outside any cue */
} BlockKind;

typedef struct {
    Transcript *transcript;
    bool is_vtt;
    gsize cues;
    BlockKind kind;
    GString *text;
    gsize line;
    double start, end;
} Reader;

/* Reads [h:]m:s with any fraction. Returns what follows, or NULL. */
static const char *read_time(const char *at, double *seconds)
{
    int fields = 0;
    *seconds = 0;
    for (at += strspn(at, " \t"); g_ascii_isdigit(*at) && fields < 3; at++) {
        char *end = NULL;
        *seconds = 60 * *seconds + (double)g_ascii_strtoull(at, &end, 10);
        at = end;
        if (++fields == 3 || *at != ':')
            break;
    }
    if (fields < 2)
        return NULL;
    if (*at && strchr(".,:", *at) && g_ascii_isdigit(at[1])) {
        double unit = 1;
        for (at++; g_ascii_isdigit(*at); at++)
            *seconds += (unit /= 10) * (*at - '0');
    }
    return at + strspn(at, " \t");
}

/* Returns what follows a time and an arrow, or NULL. An .sbv file has a comma in its place. */
static const char *read_start(const char *line, double *start)
{
    const char *at = read_time(line, start);
    return at && strncmp(at, "-->", 3) == 0 ? at + 3 : NULL;
}

static bool read_timing(const char *line, double *start, double *end)
{
    const char *at = read_start(line, start);
    if (at)
        return read_time(at, end) != NULL;
    at = read_time(line, start);
    at = at && *at == ',' ? read_time(at + 1, end) : NULL;
    return at && (!*at || *at == '\n');
}

static bool is_timing(const char *line)
{
    double start = 0, end = 0;
    return read_timing(line, &start, &end);
}

static const char *skip_space(const char *text)
{
    return text + strspn(text, " \t\n");
}

bool subtitles_recognise(const char *text)
{
    text = skip_space(text);
    return g_str_has_prefix(text, "WEBVTT") || is_timing(text) ||
           is_timing(skip_space(text + strspn(text, DIGITS)));
}

static void end_block(Reader *reader)
{
    if (reader->kind == BLOCK_CUE)
        transcript_add(reader->transcript, reader->start, reader->end, reader->text->str,
                       reader->line);
    else if (reader->kind == BLOCK_STYLE)
        transcript_add_style(reader->transcript, reader->text->str);
    else if (reader->kind == BLOCK_UNSHOWN)
        transcript_leave_out(reader->transcript, reader->text->str, reader->line);
    reader->kind = BLOCK_NONE;
    g_string_truncate(reader->text, 0);
}

static BlockKind classify(const char *line)
{
    if (g_str_has_prefix(line, "WEBVTT") || g_str_has_prefix(line, "REGION"))
        return BLOCK_SETTINGS;
    return g_str_has_prefix(line, "STYLE") ? BLOCK_STYLE : BLOCK_UNSHOWN;
}

static bool is_number(const char *line)
{
    return strpbrk(line, DIGITS) && line[strspn(line, DIGITS " \t")] == '\0';
}

/* A cue's number or name stands on the line before its times. `rest` is the text after `line`.
 * The cues of an .sbv file have neither, so there a number is speech. */
static bool is_label(const Reader *reader, const char *line, const char *rest)
{
    if (reader->kind == BLOCK_NONE && reader->is_vtt)
        return is_timing(rest) && classify(line) == BLOCK_UNSHOWN;
    if (!is_number(line))
        return false;
    const char *next = reader->is_vtt ? rest : skip_space(rest);
    return is_timing(next) && read_start(next, &(double){0});
}

static void read_line(Reader *reader, const char *line, const char *rest, gsize number)
{
    if (is_timing(line)) {
        end_block(reader);
        read_timing(line, &reader->start, &reader->end);
        reader->kind = BLOCK_CUE;
        reader->line = number;
        reader->cues++;
    } else if (!*line) {
        /* SubRip players show text on past a blank line, up to the next cue. */
        if (reader->is_vtt || reader->kind != BLOCK_CUE)
            end_block(reader);
    } else if (!is_label(reader, line, rest)) {
        if (reader->kind == BLOCK_NONE) {
            reader->kind = classify(line + strspn(line, " \t"));
            reader->line = number;
        }
        g_string_append_printf(reader->text, "%s\n", line);
    }
}

char *subtitles_read(const char *text, Warnings *warnings, GError **error)
{
    g_autoptr(Transcript) transcript = transcript_new();
    g_autoptr(GString) block = g_string_new(NULL);
    Reader reader = {transcript, g_str_has_prefix(skip_space(text), "WEBVTT"), .text = block};
    gsize number = 1;
    for (const char *at = text, *end; *at; at = end + (*end == '\n')) {
        end = strchrnul(at, '\n');
        g_autofree char *line = g_strndup(at, end - at);
        read_line(&reader, line, end + (*end == '\n'), number++);
    }
    end_block(&reader);
    if (reader.cues == 0)
        return error_null(error, ERROR_INPUT,
                          "the captions have no line of times, such as 00:00:01,000 --> "
                          "00:00:04,000\nif the file is plain text, rename it to end in .txt");
    return transcript_finish(transcript, warnings);
}
