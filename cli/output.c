#include "cli/output.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/log.h"
#include "base/secrets.h"
#include "base/text.h"

static const char *const STYLES[] = {
    [STYLE_BOLD] = "1",     [STYLE_DIM] = "2",  [STYLE_GOOD] = "32",
    [STYLE_WARNING] = "33", [STYLE_BAD] = "31",
};

static bool is_json, is_diverted;

void output_use_json(void)
{
    is_json = true;
}

bool output_is_json(void)
{
    return is_json;
}

void output_to_stderr(bool on)
{
    is_diverted = on;
}

/* A server that fails after it has said where it serves must not print a second document. */
void output_json(const json_t *document)
{
    static bool has_printed;
    if (has_printed)
        return;
    has_printed = true;
    g_autoptr(GBytes) bytes = json_to_bytes(document);
    g_autoptr(GBytes) masked = secrets_masked(bytes);
    log_progress_end();
    fputs(bytes_text(masked), stdout);
}

bool output_if_json(const json_t *document)
{
    if (is_json)
        output_json(document);
    return is_json;
}

static bool has_colour(FILE *stream)
{
    const char *refusal = g_getenv("NO_COLOR");
    return !(refusal && *refusal) && g_strcmp0(g_getenv("TERM"), "dumb") != 0 &&
           isatty(fileno(stream));
}

static void put(FILE *stream, const char *style, const char *text)
{
    g_autofree char *clean = text_clean(text, -1);
    log_progress_end();
    if (stream == stderr)
        fflush(stdout);
    if (style && has_colour(stream))
        fprintf(stream, "\033[%sm%s\033[0m", style, clean);
    else
        fputs(clean, stream);
}

static void put_formatted(const char *style, const char *format, va_list arguments)
    G_GNUC_PRINTF(2, 0);
static void put_formatted(const char *style, const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    put(is_json || is_diverted ? stderr : stdout, style, text);
}

void output_text(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    put_formatted(NULL, format, arguments);
    va_end(arguments);
}

void output_styled(Style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    put_formatted(STYLES[style], format, arguments);
    va_end(arguments);
}

void output_message(Style style, const char *label, const char *message)
{
    g_auto(GStrv) lines = g_strsplit(message, "\n", -1);
    put(stderr, STYLES[style], label);
    for (int i = 0; lines[i]; i++) {
        g_autofree char *line =
            g_strdup_printf("%*s %s\n", i ? (int)strlen(label) : 0, "", lines[i]);
        put(stderr, NULL, line);
    }
}

int output_error(const GError *error)
{
    output_message(STYLE_BAD, "rbi:", error->message);
    return error->domain == RBI_ERROR ? error->code : ERROR_UNAVAILABLE;
}

void output_warnings(const Warnings *warnings)
{
    for (gsize i = 0; i < json_array_size(warnings); i++)
        output_message(STYLE_WARNING,
                       "warning:", json_get_string(json_array_get(warnings, i), "message") ?: "");
}
